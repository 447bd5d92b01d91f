"""A MongoDB server of its own, on loopback, for as long as a lab lasts."""

import socket
import subprocess
import sys
from pathlib import Path
from typing import Any

from pymongo import MongoClient

from bench.lab import Lab

PROGRAMS = Path(sys.executable).parent


class Mongo:
    def __init__(self, lab: Lab) -> None:
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        folder = lab.folder / "mongo"
        folder.mkdir()
        address = ["--bind_ip", "127.0.0.1", "--port", str(self.port), "--nounixsocket"]
        server = subprocess.Popen([PROGRAMS / "mongod", "--dbpath", folder, *address], stdout=subprocess.DEVNULL)
        lab.enter_context(server)
        lab.callback(server.terminate)
        self.collection: Any = lab.enter_context(MongoClient("127.0.0.1", self.port)).bench.records
        self.collection.drop()  # This waits for the server.

    def import_files(self, folder: Path) -> None:
        """mongoimport reads one stream, so the files are joined on the way. It ends once the journal is synced."""
        command: list[str | Path] = [PROGRAMS / "mongoimport", "--quiet", "--host", f"127.0.0.1:{self.port}"]
        command += ["--db=bench", "--collection=records", "--numInsertionWorkers=2", "--writeConcern={w:1,j:true}"]
        with subprocess.Popen(
            ["find", folder, "-name", "*.json", "-exec", "cat", "{}", "+"], stdout=subprocess.PIPE
        ) as files:
            subprocess.run(command, stdin=files.stdout, check=True)
