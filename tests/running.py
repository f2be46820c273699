"""The daemon as a process of its own."""

import os
import re
import subprocess
import sys
import urllib.error
import urllib.request

from tests.java import wait_for


class Daemon:
    def __init__(
        self, folder, *arguments, log="daemon.log", launcher=(sys.executable, "-m", "ontokom_kg"), **environment
    ):
        self.log = folder / log
        with self.log.open("w") as file:
            command = [*launcher, *map(str, arguments), "--port", "0"]
            self.process = subprocess.Popen(command, cwd=folder, env=os.environ | environment, stdout=file, stderr=file)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()

    def logs(self, pattern, after=0):
        """Waits for a line of the log, beyond its first characters."""

        def found():
            text = self.log.read_text()
            assert self.process.poll() is None, text
            return re.search(pattern, text[after:])

        return wait_for(found, 300, f"{pattern!r} in {self.log}")

    def next_logs(self, pattern):
        return self.logs(pattern, len(self.log.read_text()))

    @property
    def url(self):
        return self.logs(r"page is at (\S+)")[1]

    def get(self, path):
        with urllib.request.urlopen(self.url + path, timeout=60) as response:
            return response.read().decode()

    def health(self):
        try:
            return self.get("healthz") and 200
        except urllib.error.HTTPError as error:
            return error.code

    def metric(self, name):
        return sum(map(float, re.findall(rf"^{name}(?:{{.*}})? (\S+)$", self.get("metrics"), re.MULTILINE)))
