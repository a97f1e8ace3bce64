"""The service on loopback, on SQLite and on PostgreSQL."""
