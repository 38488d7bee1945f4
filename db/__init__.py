"""Tables, migrations, views and blobs, on SQLite and Postgres."""
