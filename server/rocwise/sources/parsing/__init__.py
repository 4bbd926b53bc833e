"""From cells, as any source holds them, to columns of labels or numbers."""
