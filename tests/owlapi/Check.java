import java.io.File;
import org.semanticweb.owlapi.apibinding.OWLManager;
import org.semanticweb.owlapi.io.FileDocumentSource;
import org.semanticweb.owlapi.io.RDFParserMetaData;
import org.semanticweb.owlapi.model.*;
import org.semanticweb.owlapi.profiles.OWL2DLProfile;

/** Loads each file as Protégé does, and prints what the OWL API made of it, one tab-separated fact a line. */
public class Check {
    public static void main(String[] files) throws Exception {
        for (String file : files) {
            OWLOntologyManager manager = OWLManager.createOWLOntologyManager();
            // Imports lead nowhere, so nothing is fetched.
            manager.getIRIMappers().add(iri -> IRI.create(new File(file + ".absent")));
            OWLOntologyLoaderConfiguration silent = new OWLOntologyLoaderConfiguration()
                .setMissingImportHandlingStrategy(MissingImportHandlingStrategy.SILENT);
            OWLOntology ontology = manager.loadOntologyFromOntologyDocument(new FileDocumentSource(new File(file)), silent);
            print("file", file);
            if (manager.getOntologyFormat(ontology).getOntologyLoaderMetaData() instanceof RDFParserMetaData parsed) {
                parsed.getUnparsedTriples().forEach(triple -> print("unparsed", triple));
            }
            new OWL2DLProfile().checkOntology(ontology).getViolations()
                .forEach(violation -> print("violation", violation.getClass().getSimpleName(), violation.toString().split(" in Ontology")[0]));
            ontology.getClassesInSignature().forEach(named -> print("class", named.getIRI()));
            for (OWLAxiom axiom : ontology.getAxioms()) if (!axiom.isLogicalAxiom()) print("others", axiom);
            for (OWLAxiom axiom : ontology.getLogicalAxioms()) {
                print("axiom", axiom.getAxiomWithoutAnnotations());
                for (OWLAnnotation note : axiom.getAnnotations()) {
                    print("note", axiom.getAxiomWithoutAnnotations(), note.getProperty().getIRI(), note.getValue());
                }
            }
        }
    }

    static void print(Object... cells) {
        StringBuilder line = new StringBuilder();
        for (Object cell : cells) line.append(String.valueOf(cell).replaceAll("\\s+", " ")).append('\t');
        System.out.println(line);
    }
}
