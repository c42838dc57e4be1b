"""Reading files as people save them: archives, delimited text, JSON, workbooks, dates."""
