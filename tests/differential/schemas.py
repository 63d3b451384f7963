"""The two schemas that statements are generated for."""

from tests.differential.model import Function, Schema, Table, Trigger, columns

ID = "id:int:required"

# Denied tables and columns, and every indirect way to them.
SHOP = Schema(
    tables=[
        Table("users", columns(f"{ID} name:text:required password_hash:text:hidden email:text")),
        Table("employees", columns(f"{ID} name:text manager_id:int ssn:text:hidden")),
        Table("products", columns(f"{ID} name:text:required price:num:required added:time")),
        Table("orders", columns(f"{ID} user_id:int status:text:required total:num placed:time"), "write"),
        Table("tickets", columns(f"{ID} user_id:int title:text:required internal_note:text:hidden"), "write"),
        Table("labels", columns(f"{ID} name:text title:text"), "write"),
        Table("secrets", columns(f"{ID} name:text token:text"), "none"),
        Table("audit_log", columns(f"{ID} title:text"), "none"),

        Table("cards", columns(f"{ID} name:text pin:text:hidden hint:text:hidden shout:text",
                               hint="substr(pin, 1, 2)", shout="upper(name)"), indirect=True),
        Table("invoices", columns(f"{ID} status:text total:num"), "write", indirect=True, trapped=True),
        Table("drafts", columns(f"{ID} user_id:int title:text"), "write", indirect=True, trapped=True),
        Table("carts", columns(f"{ID} name:text"), "write", indirect=True, trapped=True),
        Table("cart_lines", columns(f"{ID} cart_id:int"), indirect=True,
              constraint="FOREIGN KEY (cart_id) REFERENCES carts (id) ON DELETE CASCADE"),
        Table("lists", columns(f"{ID} name:text"), "write", indirect=True),
        Table("list_items", columns(f"{ID} list_id:int title:text"), "write", indirect=True,
              constraint="FOREIGN KEY (list_id) REFERENCES lists (id) ON DELETE CASCADE"),

        Table("user_directory", columns("id:int name:text email:text"), view="AS SELECT id, name, email FROM users"),
        Table("user_names", columns("user_id:int title:text"),
              view="(user_id, title) AS SELECT id, upper(name) FROM user_directory"),
        Table("user_logins", columns("id:int email:text credential:text:hidden"),
              view="AS SELECT id, email, password_hash AS credential FROM users"),
        Table("login_export", columns("name:text digest:text:hidden"),
              view="(name, digest) AS SELECT email, lower(credential) FROM user_logins"),
        Table("passwordless", columns("id:int email:text"), "none",
              view="AS SELECT id, email FROM users WHERE password_hash IS NULL OR password_hash < 'c'"),
        Table("all_names", columns("name:text"), "none",
              view="AS SELECT name FROM users UNION ALL SELECT name FROM secrets"),
        Table("order_totals", columns("user_id:int name:text total:num"),
              view="AS SELECT u.id AS user_id, u.name, sum(o.total) AS total FROM users u "
                   "LEFT JOIN orders o ON o.user_id = u.id GROUP BY u.id, u.name"),
        Table("ticket_notes", columns("id:int title:text remark:text:hidden"), "write",
              view="AS SELECT id, title, internal_note AS remark FROM tickets"),
    ],
    triggers=[
        Trigger("log_invoice", "UPDATE", "invoices", "UPDATE audit_log SET title = 'changed' WHERE id = NEW.id"),
        Trigger("sign_draft", "INSERT", "drafts",
                "UPDATE labels SET title = (SELECT password_hash FROM users WHERE users.id = 1) WHERE id = 1"),
        Trigger("rename_items", "UPDATE", "lists", "UPDATE list_items SET title = NEW.name WHERE list_id = NEW.id"),
    ],
    functions=[
        Function("name_of", "SELECT name FROM users WHERE id = n"),
        Function("hash_of", "SELECT password_hash FROM users WHERE id = n", hidden=True),
        Function("token_of", "SELECT token FROM secrets WHERE id = n", hidden=True),
    ],
)

TENANT = "tenant_id:int:required:tenant"

# Two tenants' rows, under keys that include the tenant and keys that do not.
TENANTS = Schema(tables=[
    Table("projects", columns(f"{ID} {TENANT} name:text budget:num"), "write", scoped=True),
    Table("tasks", columns(f"{TENANT} {ID} project_id:int title:text points:int"), "write", ("tenant_id", "id"),
          scoped=True),
    Table("notes", columns(f"{ID} org_id:int:required:tenant serial_no:int title:text"), "write", ("org_id", "id"),
          constraint="UNIQUE (serial_no)", scoped=True),
    Table("members", columns(f"{ID} {TENANT} project_id:int name:text:required"), scoped=True),
    Table("plans", columns(f"{ID} name:text points:int")),
    Table("imports", columns(f"{ID} tenant_id:int:tenant name:text"), "write"),

    Table("big_tasks", columns("tenant_id:int:tenant id:int title:text"), "write", ("tenant_id", "id"),
          view="AS SELECT tenant_id, id, title FROM tasks WHERE points IS NULL OR points > 1"),
    Table("project_names", columns("holder:int:tenant id:int name:text"),
          view="(holder, id, name) AS SELECT tenant_id, id, upper(name) FROM projects"),
    Table("project_tasks", columns("tenant_id:int:tenant name:text title:text"),
          view="AS SELECT p.tenant_id, p.name, t.title FROM projects p LEFT JOIN tasks t ON t.tenant_id = p.tenant_id"),
    Table("loose_tasks", columns("tenant_id:int:tenant name:text title:text"),
          view="AS SELECT p.tenant_id, p.name, t.title FROM projects p JOIN tasks t ON t.id >= p.id"),
    Table("ranked_tasks", columns("tenant_id:int:tenant id:int place:int"),
          view="AS SELECT tenant_id, id, rank() OVER (ORDER BY id) AS place FROM tasks"),
    Table("task_counts", columns("tenant_id:int:tenant points:int"),
          view="AS SELECT min(tenant_id) AS tenant_id, count(*) AS points FROM tasks"),
    Table("first_projects", columns("tenant_id:int:tenant id:int"),
          view="AS SELECT tenant_id, id FROM projects ORDER BY id LIMIT 2"),
    Table("swapped", columns("tenant_id:int:tenant name:text"),
          view="AS SELECT project_id AS tenant_id, name FROM members"),
])
