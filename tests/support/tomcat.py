"""A real Tomcat that serves the Shop servlet, and load for it. It is Tomcat 9, which runs on JDK 8 too."""
import re
import shutil
import subprocess
import urllib.request
from pathlib import Path

import pytest

from support import jdks
from support.processes import run

JARS = [Path(f"/usr/share/java/tomcat9-{name}.jar") for name in
        ("catalina", "api", "annotations-api", "coyote", "jaspic-api", "jni", "juli", "servlet-api", "util",
         "util-scan")]
SERVER = """<Server port="-1"><Service name="Catalina">
  <Connector address="127.0.0.1" port="0" minSpareThreads="8" maxThreads="8" maxKeepAliveRequests="-1"/>
  <Engine name="Catalina" defaultHost="localhost">
    <Host name="localhost" appBase="webapps" deployOnStartup="false" autoDeploy="false">
      <Context path="" docBase="shop"><JarScanner scanClassPath="false"/></Context>
    </Host>
  </Engine>
</Service></Server>"""
WEB = """<web-app xmlns="http://xmlns.jcp.org/xml/ns/javaee" version="4.0" metadata-complete="true">
  <servlet><servlet-name>shop</servlet-name><servlet-class>Shop</servlet-class></servlet>
  <servlet-mapping><servlet-name>shop</servlet-name><url-pattern>/</url-pattern></servlet-mapping>
</web-app>"""


class Tomcat:
    """`base` is made, and its name is the service's. A query is as in Shop.java, such as "leak=2000"."""

    def __init__(self, spawn, base, version=None, collector="G1", flags=("-Xmx128m",), prefix=(), env=None):
        if not JARS[0].exists() or not shutil.which("wrk"):
            pytest.skip("needs Tomcat 9's libraries and wrk")
        self._spawn = spawn
        class_path = ":".join(map(str, JARS))
        application = base / "webapps" / "shop" / "WEB-INF"
        shutil.copytree(jdks.classes("Shop", class_path), application / "classes")
        (application / "web.xml").write_text(WEB)
        (base / "conf").mkdir()
        (base / "conf" / "server.xml").write_text(SERVER)
        command = [jdks.jdk(version).tool("java"), *jdks.COLLECTOR_FLAGS[collector], *flags,
                   f"-Dcatalina.base={base}", f"-Dcatalina.home={base}", "-cp", class_path,
                   "org.apache.catalina.startup.Bootstrap", "start"]
        self.process = spawn(*prefix, *command, stderr=subprocess.STDOUT, env=env)
        self.pid = self.process.pid
        started = self.process.expect("INFO: Starting ProtocolHandler")
        self.url = f"http://127.0.0.1:{re.search(r'auto-[0-9]+-([0-9]+)', started)[1]}/"
        self.get()

    def get(self, query=""):
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with opener.open(f"{self.url}?{query}", timeout=60) as response:
            return response.read()

    def _wrk(self, seconds, query, connections):
        return ["wrk", "-t1", f"-c{connections}", f"-d{seconds}s", "--timeout=30s", f"{self.url}?{query}"]

    def load(self, seconds, query="", connections=4):
        """Drives it flat out for that many whole seconds, and returns the number of requests."""
        return int(re.search(r"(\d+) requests in", run(*self._wrk(seconds, query, connections)).stdout)[1])

    def start_load(self, seconds, query="", connections=4):
        """The same in the background. Returns wrk's process."""
        return self._spawn(*self._wrk(seconds, query, connections))
