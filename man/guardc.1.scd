guardc(1)

# NAME

guardc - compiler and linter for guardfiles of named SQL statements

# SYNOPSIS

*guardc* _command_ [_options_]

*guardc* *--version* | *--help*

# DESCRIPTION

*guardc* parses each statement of a guardfile, works out every table, column and
function that it can reach, and refuses what the policy denies or what it cannot
vouch for. It connects to no database and resolves no secret.

# COMMANDS

*check* [_path_...]
	Lint files, folders (default *.*), or *-* for standard input. In a folder it
	reads each _.kdl_ file that _.gitignore_ does not exclude, and passes over
	those that are not guardfiles.

	*--fix* applies the fixes that keep a file's meaning, and replaces the file
	in one step. *--stdin-filename* _file_ names what standard input stands for,
	so that relative paths in it resolve.

*compile* _file_ *-o*|*--output* _manifest_
	Check, then freeze a manifest for *guardrun*(1). A refusal leaves the old
	manifest as it was.

	*--verify* writes nothing, and fails if _manifest_ is out of date.
	*--only-sql* leaves out the grants that are not SQL, instead of refusing.

*inspect* _file_
	List the tools of a guardfile or manifest, and what each can reach.

	*--json* prints one object. *--who-reaches* _table_[._column_] lists only the
	tools that reach it.

*diff* _old_ _new_
	Show what a change lets callers newly reach. The status is 1 if anything
	widened. *--format* is *human*, *markdown* or *json*.

	*--old-schema* and *--old-policy* stand in for *--schema* and *--policy* on
	the old side. *--deny-review* also fails on a change that needs review, such
	as a changed filter.

*role* _file_ *--name* _role_
	Print the GRANT script that lets exactly these tools run. *--host* _host_
	grants to the existing MySQL or MariaDB account _role_@_host_.

*decide* *--dialect* _dialect_
	Allow or deny the statement on standard input, without running it. A write
	needs a *write* entry in the policy.

	*--jsonl* reads lines of *{"sql": "..."}*, and answers each with one line as
	soon as it arrives. The status is 1 if any was denied.

*explain* [_rule_]
	Say what a rule refuses, why, and how to fix it; or list the rules.

*init* *--schema* _path_ *--dialect* _dialect_ [*-o*|*--output* _file_]
	Write _app.mcp.kdl_, with a policy that denies likely secrets and reading
	tools for each table. It never replaces a file. *-o -* prints it instead.

*lsp* [*--stdio*]
	Serve the Language Server Protocol on standard input and output.

*completions* *bash*|*zsh*|*fish*
	Print a completion script.

# OPTIONS

*--policy* _file_
	A file that holds only *schema* and *policy*. Its policy and the guardfile's
	both apply, and the stricter wins.

*--schema* _path_
	A DDL file, a folder of migrations or a SQLite database. Repeat it to replay
	several in order. It replaces the *schema* of the policy file, which replaces
	that of the guardfile.

*--dialect* *postgres*|*sqlite*|*mysql*|*mariadb*
	The grammar to use where no guardfile names a driver.

*--format* *human*|*short*|*json*|*sarif*|*github*
	How findings are printed.

*--deny-warnings*
	Report each warning that is not waived as an error.

# EXIT STATUS

*0*
	Clean, perhaps with warnings.

*1*
	Refused: an error was found, or a statement was denied.

*2*
	Wrong usage, input that cannot be read, output that cannot be written, or no
	guardfile found.

# ENVIRONMENT

*NO_COLOR*
	If set and not empty, a terminal gets no colour. Pipes and files never do.

# EXAMPLES

```
guardc check --policy policy.kdl --schema db/migrations
guardc compile --policy policy.kdl shop.mcp.kdl -o shop.manifest
echo 'SELECT * FROM users' | guardc decide --dialect postgres --policy policy.kdl
```

# SEE ALSO

*guardrun*(1), *guardfile*(5), *guardc-rules*(7)
