guardrun(1)

# NAME

guardrun - run the SQL tools of a compiled guardfile

# SYNOPSIS

*guardrun call* _MANIFEST_ _TOOL_ [_JSON_] [*--dry-run*] [*--audit* _FILE_]

*guardrun serve* _MANIFEST_ [*--http* _ADDRESS_] [*--allow-origin* _ORIGIN_]... [*--audit* _FILE_]

*guardrun doctor* _MANIFEST_

# DESCRIPTION

guardrun runs the statements that *guardc compile* froze into _MANIFEST_, on PostgreSQL, SQLite, MySQL or MariaDB. It
takes a tool's name and arguments from its callers, and never SQL.

Arguments are checked before the database is reached. A read runs read-only and is cut at *max-rows* and *max-bytes*.
A write runs in a transaction, which is rolled back if it changes more rows than *max-writes*.

# COMMANDS

*call*
	Run one tool and print one JSON object: its result, or *error* with a *code* and a *message*. _JSON_ is an
	object of arguments, or *-* to read one from standard input.

*serve*
	Serve the tools over the Model Context Protocol, on standard input and output unless *--http* is given. At the
	end of input, or on SIGTERM or SIGINT, it answers the requests that have arrived and exits.

*doctor*
	Prepare every tool on the live database without running it, and examine the credential. It fails if a tool does
	not prepare, if a result's columns have drifted, or if the credential is a superuser, can reach the server's files
	or programs, or holds FILE, SUPER or ALL PRIVILEGES. Privileges beyond those of *guardc role* are warnings.

# OPTIONS

*--expect-digest* _DIGEST_
	Refuse any manifest but the one for which *guardc compile* printed _DIGEST_. Every command takes it.

*--dry-run*
	Check the arguments and print the decision, without a database.

*--audit* _FILE_
	Append a JSON line for each call, with no argument or row in it.

*--http* _ADDRESS_
	Serve Streamable HTTP at */mcp*. _ADDRESS_ is _HOST_:_PORT_, or _PORT_ for 127.0.0.1. Port 0 picks a free one.
	The URL is printed on standard error. A host other than loopback needs *GUARDRUN_TOKEN*.

*--allow-origin* _ORIGIN_
	Accept requests with this Origin header. Otherwise only those with a loopback origin, or none, pass.

*--version*, *--help*
	Print the version, or the usage.

# ENVIRONMENT

*GUARDRUN_TOKEN*
	The bearer token that every HTTP request must carry.

The guardfile names the variables and files that hold the DSN and the pinned params. libpq's *PG* variables fill the
gaps in a PostgreSQL DSN.

# FILES

_guardrun-postgres.so_, _guardrun-mysql.so_, _guardrun-http.so_
	Optional modules, loaded on demand from the folder that holds the program itself: _libexec/guardc_ once installed.

# EXIT STATUS

*0*
	Success.

*1*
	The call was refused or failed, or *doctor* found an error.

*2*
	Wrong usage, a manifest that is unreadable, damaged, newer or not the expected one, or a missing module.

# EXAMPLES

```
guardrun call shop.manifest list_orders '{"status": "paid"}'
guardrun serve shop.manifest --http 8080 --audit calls.jsonl
```

# SEE ALSO

*guardc*(1), *guardfile*(5)
