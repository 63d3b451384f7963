INSERT INTO customers VALUES
    (1, 1, 'Ada', 'ada@example.com', 'not-a-real-hash'),
    (2, 2, 'Grace', 'grace@example.com', 'not-a-real-hash');

INSERT INTO orders VALUES
    (1, 1, 1, 'new', 1200),
    (2, 1, 1, 'paid', 450),
    (3, 1, 1, 'new', 9900),
    (4, 2, 2, 'new', 700);
