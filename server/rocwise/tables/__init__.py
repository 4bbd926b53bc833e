"""Locates and reads tables: files, inline text and frames become columns of labels or numbers."""
