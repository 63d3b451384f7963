"""Expression templates. Each line names its dialects (Postgres, Sqlite, mYsql, mAriadb); {kind} is an operand."""

LETTERS = {"postgres": "P", "sqlite": "S", "mysql": "Y", "mariadb": "A"}

TEMPLATES = {
    "int": """
        PSYA {int} + {int}
        PSYA {int} * {int}
        PSYA -({int})
        PSYA ({int}) % 3
        PS   ({int}) / 2
        ..YA ({int}) DIV 2
        PSYA ({int}) & 6
        PSYA abs({int})
        PSYA length({text})
        PSYA coalesce({int}, {int})
        PSYA nullif({int}, {int})
        PSYA CASE WHEN {bool} THEN {int} ELSE {int} END
        PSYA CASE {text} WHEN {text} THEN {int} END
        P.YA greatest({int}, {int})
        P.YA position({text} IN {text})
        PS   CAST({num} AS integer)
        ..YA CAST({num} AS SIGNED)
        P    ({num})::int
        P    (ARRAY[{int}, {int}])[{int}]
        P    cardinality(ARRAY[{text}])
        .SYA instr({text}, {text})
        .SYA ifnull({int}, {int})
        .SYA ({bool})
        .S   max({int}, {int})
        .S   iif({bool}, {int}, {int})
        ..YA if({bool}, {int}, {int})
        ..YA field({text}, {text}, {text})
        ..YA EXTRACT(YEAR FROM {time})
        ..YA timestampdiff(DAY, {time}, {time})
    """,
    "num": """
        PSYA {num} + {int}
        PSYA {num} * {num}
        PSYA ({num}) / 4
        .SYA ({int}) / ({int} - 1)
        PSYA round({num}, 1)
        PSYA floor({num})
        PSYA abs({num})
        PSYA coalesce({num}, {int})
        PSYA coalesce({int}, {num})
        PSYA nullif({int}, {num})
        PSYA CASE WHEN {bool} THEN {int} ELSE {num} END
        PSYA CAST({int} AS decimal(10, 2))
        P.YA least({int}, {num})
        .SYA sqrt({int}) + 1e0
        .SYA {text} + {int}
        P    EXTRACT(year FROM CAST({time} AS timestamp))
    """,
    "text": """
        PSYA lower({text})
        PSYA substr({text}, 1, 2)
        PSYA replace({text}, 'a', {text})
        PSYA trim({text})
        PSYA coalesce({text}, {text})
        PSYA nullif({text}, {text})
        PSYA CASE WHEN {bool} THEN {text} ELSE {text} END
        PS   {text} || {text}
        PS   CAST({int} AS text)
        ..YA CAST({int} AS CHAR)
        ..YA CONVERT({text} USING utf8mb4)
        P.YA concat({text}, {int})
        P.YA concat_ws('-', {text}, {text})
        P.YA TRIM(BOTH 'a' FROM {text})
        P.YA SUBSTRING({text} FROM 1 FOR 2)
        P.YA left({text}, 2)
        P    OVERLAY({text} PLACING 'x' FROM 1)
        P    ({text}) COLLATE "C"
        P    jsonb_build_object('k', {text}) ->> 'k'
        P    to_char({num}, '990D9')
        P    $q$it's$q$ || E'\\'' || {text}
        .S   json_object('k', {text}) ->> '$.k'
        .S   strftime('%Y', {time})
        .S   printf('%s', {text})
        ..YA json_unquote(json_extract(json_object('k', {text}), '$.k'))
        ..YA date_format({time}, '%Y')
        ..YA elt({int}, {text}, {text})
        .SYA coalesce({text}, {int})
    """,
    "time": """
        PSYA coalesce({time}, {time})
        PSYA CASE WHEN {bool} THEN {time} END
        P    CAST({time} AS timestamp) + interval '1 day'
        P    date_trunc('month', CAST({time} AS timestamp))
        P.YA CAST({time} AS date)
        P.YA TIMESTAMP '2024-02-29 12:00:00'
        .S   datetime({time}, '+1 day')
        ..YA date_add({time}, INTERVAL {int} DAY)
        ..YA ({time}) - INTERVAL 1 HOUR
    """,
    "bool": """
        PSYA {int} = {int}
        PSYA {int} <= {int}
        PSYA {int} <> {int}
        PSYA {text} = {text}
        PSYA {text} < {text}
        PSYA {text} >= {text}
        PSYA {num} > {int}
        PSYA {time} <= {time}
        PSYA ({text}) IS NULL
        PSYA ({int}) IS NOT NULL
        PSYA {int} BETWEEN {int} AND {int}
        PSYA {int} IN ({int}, {int})
        PSYA {text} NOT IN ({text}, 'x')
        PSYA {text} LIKE '%a%'
        PSYA ({text}) NOT LIKE ({text}) ESCAPE '!'
        PSYA ({int}, {text}) <> ({int}, {text})
        PSYA ({bool} AND {bool})
        PSYA ({bool} OR {bool})
        PSYA NOT ({bool})
        PSYA ({bool}) IS NOT FALSE
        PS   {text} IS DISTINCT FROM {text}
        P    {text} ILIKE 'A%'
        P    {text} SIMILAR TO '(a|b)%'
        P    {int} = ANY (ARRAY[{int}, {int}])
        .S   {text} GLOB '*a*'
        .S   {text} IS NOT {text}
        ..YA {text} <=> {text}
        ..YA ({bool} XOR {bool})
        ..YA ({text}) REGEXP '^[ab]'
    """,
    "aggregate int": """
        PSYA count(*)
        PSYA count({text})
        PSYA count(DISTINCT {text})
        PSYA max({int})
        PSYA sum({int})
        PSYA coalesce(min({int}), 0)
        PS   count(*) FILTER (WHERE {bool})
    """,
    "aggregate num": """
        PSYA sum({num})
        PSYA avg({int})
        PSYA min({num})
        .S   total({int})
        P    percentile_disc(0.5) WITHIN GROUP (ORDER BY {num})
    """,
    "aggregate text": """
        PSYA max({text})
        PSYA min({text})
        P    string_agg('x', ',' ORDER BY {text})
        P    mode() WITHIN GROUP (ORDER BY {text})
        .S   group_concat(substr('x' || {text}, 1, 1))
        ..YA group_concat('x' ORDER BY {text} SEPARATOR '')
    """,
    "aggregate time": """
        PSYA max({time})
    """,
    # Ties in a window's order change none of these.
    "window int": """
        PSYA rank()
        PSYA dense_rank()
        PSYA count(*)
        PSYA sum({int})
    """,
    "window num": """
        PSYA avg({num})
        .SYA cume_dist()
    """,
    "window text": """
        PSYA max({text})
    """,
    "window time": """
        PSYA min({time})
    """,
    "whole row": """
        P    CAST({row} AS text)
        P    to_jsonb({row})::text
        P    row_to_json({row}.*)::text
        P    {row}.to_json::text
        P    {row}.concat
        P    ROW({row}.*)::text
        P    ({row}).{field}::text
        P    ({row}.*).{field}::text
        P    {field}({row})::text
        P    ({row} IS NULL)::text
    """,
    # A table function of one column, under the name {alias}.{column}.
    "function int": """
        P    generate_series(1, ({int}) % 3) AS {alias}({column})
        P    unnest(ARRAY[{int}, {int}]) WITH ORDINALITY AS {alias}({column}, place)
        ..YA JSON_TABLE(json_array({int}, 2), '$[*]' COLUMNS ({column} int PATH '$')) AS {alias}
    """,
    "function text": """
        P    unnest(ARRAY[{text}]) {alias}({column})
        P    ROWS FROM (lower({text})) AS {alias}({column})
        P    jsonb_to_record(jsonb_build_object('{column}', {text})) AS {alias}({column} text)
        ..YA JSON_TABLE(json_array({text}), '$[*]' COLUMNS ({column} varchar(200) PATH '$')) AS {alias}
        .S   json_each(json_array({text})) AS {alias}
    """,
    "confining": """
        PSYA {column} = :tenant
        PSYA {column} = :tenant
        PSYA :tenant = {column}
        PSYA ({column}) = (:tenant)
        PSYA {column} = {peer}
        PSYA {peer} = {column} AND {column} = :tenant
        PSYA ({bool} AND {column} = :tenant)
    """,
    # What a careless proof would take for confinement. A few do confine.
    "nearly confining": """
        PSYA ({column} = :tenant OR {bool})
        PSYA {column} = :tenant OR {bool}
        PSYA {column} = :other
        PSYA {column} = 2
        PSYA {column} >= :tenant
        PSYA {column} = {column}
        PSYA {column} = :tenant + 1
        PSYA {column} - 1 = :tenant
        PSYA NOT {column} = :tenant
        PSYA NOT ({column} = :tenant AND {bool})
        PSYA {column} = :tenant IS NOT NULL
        PSYA ({column} = :tenant) IS FALSE
        .SYA {column} = :tenant = 0
        PSYA {column} IN (:tenant)
        PSYA {column} IN (:tenant, 2)
        PSYA {column} NOT IN (:tenant)
        PSYA {column} IN (SELECT :tenant + 1)
        PSYA {column} IN (SELECT :tenant UNION SELECT 2)
        PSYA {column} IN (SELECT m.tenant_id FROM members m WHERE m.tenant_id = :tenant)
        PSYA {column} NOT IN (SELECT m.tenant_id FROM members m WHERE m.tenant_id = :tenant)
        PSYA {column} = (SELECT max(m.id) - 1 FROM members m WHERE m.tenant_id = :tenant)
        P.YA {column} = ALL (SELECT :tenant FROM plans WHERE plans.id < 0)
        PSYA EXISTS (SELECT count(*) FROM plans WHERE {column} = :tenant)
        PSYA NOT EXISTS (SELECT 1 FROM plans WHERE {column} = :tenant)
        PSYA EXISTS (SELECT 1 FROM plans LEFT JOIN plans p ON {column} = :tenant)
        PSYA {column} = {int}
        PSYA {int} = :tenant
        PSYA ({column}, 1) = ({int}, :tenant)
        PSYA CASE WHEN {column} = :tenant THEN 1 ELSE 1 END = 1
        .SYA 1 BETWEEN 0 AND {column} = :tenant
        ..YA {column} = :tenant XOR 1
        ..YA {column} = :tenant || 1
    """,
}


def templates_for(dialect):
    return {purpose: [line.split(None, 1)[1] for line in text.strip().splitlines()
                      if LETTERS[dialect] in line.split()[0]]
            for purpose, text in TEMPLATES.items()}
