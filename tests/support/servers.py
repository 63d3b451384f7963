"""Throwaway database servers on unix sockets, for root or any other user."""

import contextlib
import os
import shutil
import signal
import subprocess
import tempfile
import time
from pathlib import Path

import psycopg2
import pymysql

ROOT = Path(__file__).resolve().parents[2]
# Where scripts/install-deps puts MySQL, which Debian does not package.
MYSQL_PREFIX = Path(os.environ.get("GUARD_MYSQL_PREFIX", Path.home() / ".cache/guardc/mysql"))


class Server:
    """Use as a context manager. `stop` and `start` may be called in between, and keep the data."""

    dialect = ""
    stop_signal = signal.SIGTERM

    def __init__(self):
        self.folder = Path(tempfile.mkdtemp(prefix=f"guard-{self.dialect}-"))
        self.folder.chmod(0o755)
        self.data = self.folder / "data"
        self.process = None
        # The servers refuse to run as root.
        self.run_as = {"user": "nobody", "group": "nogroup", "extra_groups": []} if os.geteuid() == 0 else {}
        if self.run_as:
            shutil.chown(self.folder, "nobody", "nogroup")

    def __enter__(self):
        try:
            self.spawn(self.init_command()).wait()
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self.folder)

    def spawn(self, command):
        with open(self.folder / "log", "ab") as log:
            return subprocess.Popen(
                command, cwd=self.folder, stdin=subprocess.DEVNULL, stdout=log, stderr=log, **self.run_as
            )

    def start(self):
        self.process = self.spawn(self.serve_command())
        deadline = time.monotonic() + 180
        while self.process.poll() is None and time.monotonic() < deadline:
            with contextlib.suppress(psycopg2.OperationalError, pymysql.OperationalError):
                self.connect().close()
                return
            time.sleep(0.1)
        raise RuntimeError(f"{self.dialect} did not start:\n{(self.folder / 'log').read_text()[-2000:]}")

    def stop(self, how=None):
        if self.process:
            self.process.send_signal(how or self.stop_signal)
            self.process.wait()
            self.process = None

    def execute(self, sql, database=None):
        """Runs statements as the superuser, and gives the last one's rows."""
        with contextlib.closing(self.connect(database)) as connection, connection.cursor() as cursor:
            cursor.execute(sql)
            while True:
                rows = list(cursor.fetchall()) if cursor.description else []
                if self.dialect == "postgres" or not cursor.nextset():
                    return rows

    def create_database(self, name):
        self.execute(f"DROP DATABASE IF EXISTS {name}")
        self.execute(f"CREATE DATABASE {name}")


class Postgres(Server):
    dialect = "postgres"
    superuser = "postgres"
    stop_signal = signal.SIGINT

    @staticmethod
    def program(name):
        return max(Path("/usr/lib/postgresql").glob(f"*/bin/{name}"), key=lambda path: float(path.parts[-3]))

    def init_command(self):
        return [self.program("initdb"), "-D", self.data, "-U", "postgres", "-A", "trust", "-E", "UTF8",
                "--no-locale", "--no-sync"]

    def serve_command(self):
        return [self.program("postgres"), "-D", self.data, "-k", self.folder, "-c", "listen_addresses=", "-F"]

    def dsn(self, database, user="postgres"):
        return f"host={self.folder} port=5432 dbname={database} user={user}"

    def connect(self, database=None, user="postgres"):
        connection = psycopg2.connect(self.dsn(database or "postgres", user))
        connection.autocommit = True
        return connection


class MysqlFamily(Server):
    superuser = "root"

    @property
    def socket(self):
        return self.folder / "socket"

    def server_options(self):
        return ["--no-defaults", f"--datadir={self.data}", f"--socket={self.socket}", "--skip-networking",
                f"--pid-file={self.folder}/pid", "--character-set-server=utf8mb4", "--skip-log-bin",
                "--innodb-flush-log-at-trx-commit=2"]

    def dsn(self, database, user="root"):
        return f"{user}@unix({self.socket})/{database}"

    def connect(self, database=None, user="root"):
        return pymysql.connect(unix_socket=str(self.socket), user=user, database=database, autocommit=True,
                               charset="utf8mb4", client_flag=pymysql.constants.CLIENT.MULTI_STATEMENTS)


class Mariadb(MysqlFamily):
    dialect = "mariadb"

    @staticmethod
    def program(name):
        return shutil.which(name, path=os.environ["PATH"] + ":/usr/sbin")

    def init_command(self):
        return [self.program("mariadb-install-db"), "--no-defaults", f"--datadir={self.data}", "--skip-test-db",
                "--auth-root-authentication-method=normal"]

    def serve_command(self):
        return [self.program("mariadbd"), *self.server_options()]


class Mysql(MysqlFamily):
    dialect = "mysql"

    def __init__(self):
        super().__init__()
        # Its programs lie in a home folder, which `nobody` may not enter. It runs as root when told to.
        self.user_options = ["--user=root"] if self.run_as else []
        self.run_as = {}

    @staticmethod
    def program(name):
        return MYSQL_PREFIX / "bin" / name

    @classmethod
    def installed(cls):
        return cls.program("mysqld").exists()

    def init_command(self):
        return [self.program("mysqld"), "--no-defaults", *self.user_options, "--initialize-insecure",
                f"--datadir={self.data}"]

    def serve_command(self):
        return [self.program("mysqld"), *self.server_options(), *self.user_options, "--mysqlx=OFF",
                "--performance-schema=OFF"]


SERVERS = {server.dialect: server for server in (Postgres, Mysql, Mariadb)}
