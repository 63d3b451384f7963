"""Throwaway database servers on unix sockets, for root or any other user."""

import abc
import contextlib
import os
import shutil
import signal
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any, Self

import psycopg2
import pymysql

ROOT = Path(__file__).resolve().parents[2]
# Where scripts/install-deps puts MySQL, which Debian does not package.
MYSQL_PREFIX = Path(os.environ.get("GUARD_MYSQL_PREFIX", Path.home() / ".cache/guardc/mysql"))

Command = list[str | Path]


class Server(abc.ABC):
    """Use as a context manager. `stop` and `start` may be called in between, and keep the data."""

    dialect = ""
    stop_signal = signal.SIGTERM

    def __init__(self) -> None:
        self.folder = Path(tempfile.mkdtemp(prefix=f"guard-{self.dialect}-"))
        self.folder.chmod(0o755)
        self.data = self.folder / "data"
        self.process: subprocess.Popen[bytes] | None = None
        # The servers refuse to run as root.
        self.run_as: dict[str, Any] = {}
        if os.geteuid() == 0:
            self.run_as = {"user": "nobody", "group": "nogroup", "extra_groups": []}
            shutil.chown(self.folder, "nobody", "nogroup")

    @abc.abstractmethod
    def init_command(self) -> Command: ...

    @abc.abstractmethod
    def serve_command(self) -> Command: ...

    @abc.abstractmethod
    def connect(self, database: str | None = None, user: str = ...) -> Any: ...

    @abc.abstractmethod
    def dsn(self, database: str, user: str = ...) -> str: ...

    def __enter__(self) -> Self:
        try:
            self.spawn(self.init_command()).wait()
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()
        shutil.rmtree(self.folder)

    def spawn(self, command: Command) -> subprocess.Popen[bytes]:
        with open(self.folder / "log", "ab") as log:
            return subprocess.Popen(
                command, cwd=self.folder, stdin=subprocess.DEVNULL, stdout=log, stderr=log, **self.run_as
            )

    def start(self) -> None:
        self.process = self.spawn(self.serve_command())
        deadline = time.monotonic() + 180
        while self.process.poll() is None and time.monotonic() < deadline:
            with contextlib.suppress(psycopg2.OperationalError, pymysql.OperationalError):
                self.connect().close()
                return
            time.sleep(0.1)
        raise RuntimeError(f"{self.dialect} did not start:\n{(self.folder / 'log').read_text()[-2000:]}")

    def stop(self, how: signal.Signals | None = None) -> None:
        if self.process:
            self.process.send_signal(how or self.stop_signal)
            self.process.wait()
            self.process = None

    def execute(self, sql: str, database: str | None = None) -> list[tuple[Any, ...]]:
        """Runs statements as the superuser, and gives the last one's rows."""
        with contextlib.closing(self.connect(database)) as connection, connection.cursor() as cursor:
            cursor.execute(sql)
            while True:
                rows = list(cursor.fetchall()) if cursor.description else []
                if self.dialect == "postgres" or not cursor.nextset():
                    return rows

    def create_database(self, name: str) -> None:
        self.execute(f"DROP DATABASE IF EXISTS {name}")
        self.execute(f"CREATE DATABASE {name}")


class Postgres(Server):
    dialect = "postgres"
    superuser = "postgres"
    stop_signal = signal.SIGINT

    @staticmethod
    def program(name: str) -> Path:
        return max(Path("/usr/lib/postgresql").glob(f"*/bin/{name}"), key=lambda path: float(path.parts[-3]))

    def init_command(self) -> Command:
        return [self.program("initdb"), "-D", self.data, "-U", "postgres", "-A", "trust", "-E", "UTF8",
                "--no-locale", "--no-sync"]

    def serve_command(self) -> Command:
        return [self.program("postgres"), "-D", self.data, "-k", self.folder, "-c", "listen_addresses=", "-F"]

    def dsn(self, database: str, user: str = "postgres") -> str:
        return f"host={self.folder} port=5432 dbname={database} user={user}"

    def connect(self, database: str | None = None, user: str = "postgres") -> Any:
        connection = psycopg2.connect(self.dsn(database or "postgres", user))
        connection.autocommit = True
        return connection


class MysqlFamily(Server):
    superuser = "root"

    @property
    def socket(self) -> Path:
        return self.folder / "socket"

    def folder_options(self) -> list[str]:
        # A server that starts deletes every other server's temporary tables in its tmpdir.
        return ["--no-defaults", f"--datadir={self.data}", f"--tmpdir={self.folder}"]

    def server_options(self) -> list[str]:
        return [*self.folder_options(), f"--socket={self.socket}", "--skip-networking",
                f"--pid-file={self.folder}/pid", "--character-set-server=utf8mb4", "--skip-log-bin",
                "--innodb-flush-log-at-trx-commit=2"]

    def dsn(self, database: str, user: str = "root") -> str:
        return f"{user}@unix({self.socket})/{database}"

    def connect(self, database: str | None = None, user: str = "root") -> Any:
        return pymysql.connect(unix_socket=str(self.socket), user=user, database=database, autocommit=True,
                               charset="utf8mb4", client_flag=pymysql.constants.CLIENT.MULTI_STATEMENTS)


class Mariadb(MysqlFamily):
    dialect = "mariadb"

    @staticmethod
    def program(name: str) -> Path:
        return Path(shutil.which(name, path=os.environ["PATH"] + ":/usr/sbin") or name)

    def init_command(self) -> Command:
        return [self.program("mariadb-install-db"), *self.folder_options(), "--skip-test-db",
                "--auth-root-authentication-method=normal"]

    def serve_command(self) -> Command:
        return [self.program("mariadbd"), *self.server_options()]


class Mysql(MysqlFamily):
    dialect = "mysql"

    def __init__(self) -> None:
        super().__init__()
        # Its programs lie in a home folder, which `nobody` may not enter. It runs as root when told to.
        self.user_options = ["--user=root"] if self.run_as else []
        self.run_as = {}

    @staticmethod
    def program(name: str) -> Path:
        return MYSQL_PREFIX / "bin" / name

    @classmethod
    def installed(cls) -> bool:
        return cls.program("mysqld").exists()

    def init_command(self) -> Command:
        return [self.program("mysqld"), *self.folder_options(), *self.user_options, "--initialize-insecure"]

    def serve_command(self) -> Command:
        return [self.program("mysqld"), *self.server_options(), *self.user_options, "--mysqlx=OFF",
                "--performance-schema=OFF"]


SERVERS: dict[str, type[Server]] = {"postgres": Postgres, "mysql": Mysql, "mariadb": Mariadb}
