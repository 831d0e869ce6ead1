"""What any JVM's management beans say, through an agent."""
import json
import socket
import zipfile

from support import jdks
from support.processes import wait_until


class Beans:
    """Start the JVM with `flag`, and then call read()."""

    def __init__(self, folder):
        agent, self._port_file, self._link = folder / "beans.jar", folder / "beans.port", None
        with zipfile.ZipFile(agent, "w") as jar:
            jar.writestr("META-INF/MANIFEST.MF", "Premain-Class: Beans\n")
            jar.write(jdks.classes("Beans") / "Beans.class", "Beans.class")
        self.flag = f"-javaagent:{agent}={self._port_file}"

    def _send(self, line):
        if not self._link:
            port = wait_until(lambda: self._port_file.exists() and self._port_file.read_text(),
                              "the agent's port")
            with socket.create_connection(("127.0.0.1", int(port)), timeout=60) as connection:
                self._link = connection.makefile("rw")
        print(line, file=self._link, flush=True)

    def read(self):
        self._send("")
        return json.loads(self._link.readline())

    def end(self, process):
        """Ends the JVM so that its logs are whole, which on JDK 8 they are not before."""
        self._send("exit")
        assert process.wait(timeout=60) == 0
        self._link.close()
