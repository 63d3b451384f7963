CREATE VIEW logins AS SELECT id, email, password_hash AS proof FROM customers;
