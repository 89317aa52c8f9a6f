"""What people read: progress, tables and highlighted text."""
