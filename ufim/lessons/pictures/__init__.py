"""The pictures that lessons on several topics show."""
