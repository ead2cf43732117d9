"""Files and pasted text become a Table. Begin with `table` and `reader`.

The value      table, words, edits, entering (typed cells), writing, samples
Bytes to rows  sources, workbooks, printouts, separators, splitting, plain (a short cut), layout, body
One cell       forms, dates, units
One column     cells, survey (how to read it), assembly
The result     totals, choosing (x and y); throughout: options, limits, causes
"""
