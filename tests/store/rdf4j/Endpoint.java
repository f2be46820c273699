import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URLDecoder;
import java.util.concurrent.Executors;
import org.eclipse.rdf4j.model.util.Values;
import org.eclipse.rdf4j.query.BooleanQuery;
import org.eclipse.rdf4j.query.GraphQuery;
import org.eclipse.rdf4j.query.MalformedQueryException;
import org.eclipse.rdf4j.query.Query;
import org.eclipse.rdf4j.query.TupleQuery;
import org.eclipse.rdf4j.query.impl.SimpleDataset;
import org.eclipse.rdf4j.query.resultio.sparqljson.SPARQLResultsJSONWriter;
import org.eclipse.rdf4j.repository.Repository;
import org.eclipse.rdf4j.repository.RepositoryConnection;
import org.eclipse.rdf4j.repository.sail.SailRepository;
import org.eclipse.rdf4j.rio.turtle.TurtleWriter;
import org.eclipse.rdf4j.sail.inferencer.fc.SchemaCachingRDFSInferencer;
import org.eclipse.rdf4j.sail.nativerdf.NativeStore;

/**
 * RDF4J's native store behind the SPARQL protocol, on loopback. RDF4J Server itself is not on Maven Central.
 * As there, updates go to /statements, and run at the store's default level of isolation.
 *
 * Usage: java -cp 'lib/*' Endpoint.java PORT plain|rdfs
 */
public class Endpoint {
    static final String PATH = "/repositories/test";
    static Repository repository;

    public static void main(String[] arguments) throws IOException {
        var store = new NativeStore(new File("data"));
        repository = new SailRepository(arguments[1].equals("rdfs") ? new SchemaCachingRDFSInferencer(store) : store);
        repository.init();
        var address = new InetSocketAddress(InetAddress.getLoopbackAddress(), Integer.parseInt(arguments[0]));
        var server = HttpServer.create(address, 0);
        server.createContext(PATH, Endpoint::handle);
        server.setExecutor(Executors.newCachedThreadPool());
        server.start();
    }

    static void handle(HttpExchange exchange) throws IOException {
        var text = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
        var path = exchange.getRequestURI().getPath();
        var isUpdate = exchange.getRequestHeaders().getFirst("Content-Type").contains("update");
        if (!path.equals(isUpdate ? PATH + "/statements" : PATH)) {
            reply(exchange, 404, "text/plain", new byte[0]);
            return;
        }
        try (var connection = repository.getConnection()) {
            if (isUpdate) {
                var update = connection.prepareUpdate(text);
                update.setIncludeInferred(!"infer=false".equals(exchange.getRequestURI().getQuery()));
                update.execute();
                reply(exchange, 204, "text/plain", new byte[0]);
            } else {
                var body = new ByteArrayOutputStream();
                var media = answer(query(connection, text), body);
                reply(exchange, 200, media, body.toByteArray());
            }
        } catch (MalformedQueryException error) {
            reply(exchange, 400, "text/plain", ("MALFORMED QUERY: " + error.getMessage()).getBytes(UTF_8));
        } catch (RuntimeException | StackOverflowError error) {
            reply(exchange, 500, "text/plain", error.toString().getBytes(UTF_8));
        }
    }

    static Query query(RepositoryConnection connection, String form) {
        Query query = null;
        var dataset = new SimpleDataset();
        for (var field : form.split("&")) {
            var value = URLDecoder.decode(field.substring(field.indexOf('=') + 1), UTF_8);
            if (field.startsWith("query=")) query = connection.prepareQuery(value);
            if (field.startsWith("default-graph-uri=")) dataset.addDefaultGraph(Values.iri(value));
            if (field.startsWith("named-graph-uri=")) dataset.addNamedGraph(Values.iri(value));
        }
        query.setIncludeInferred(!form.contains("infer=false"));
        if (!dataset.getDefaultGraphs().isEmpty()) query.setDataset(dataset);
        return query;
    }

    /** Writes the answer, and returns its media type. */
    static String answer(Query query, OutputStream out) {
        if (query instanceof GraphQuery triples) {
            triples.evaluate(new TurtleWriter(out));
            return "text/turtle";
        }
        var writer = new SPARQLResultsJSONWriter(out);
        if (query instanceof BooleanQuery ask) writer.handleBoolean(ask.evaluate());
        if (query instanceof TupleQuery rows) rows.evaluate(writer);
        return "application/sparql-results+json";
    }

    static void reply(HttpExchange exchange, int status, String media, byte[] body) throws IOException {
        exchange.getResponseHeaders().set("Content-Type", media);
        exchange.sendResponseHeaders(status, body.length == 0 ? -1 : body.length);
        exchange.getResponseBody().write(body);
        exchange.close();
    }
}
