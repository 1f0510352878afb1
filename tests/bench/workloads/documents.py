"""Keeps the Python interpreter busy with many kinds of work, for ROUNDS rounds or SECONDS."""
import csv
import email
import fractions
import heapq
import inspect
import io
import json
import sys
import textwrap
import time
import tokenize
import zlib
from xml.dom import minidom


def one_round(source: str) -> None:
    words = [token.string for token in tokenize.generate_tokens(io.StringIO(source).readline)]
    table = io.StringIO()
    csv.writer(table).writerows(enumerate(words))
    rows = json.loads(json.dumps(list(csv.reader(io.StringIO(table.getvalue())))))
    heapq.nlargest(100, rows, key=lambda row: (len(row[1]), row))
    items = "".join(f"<w n='{n}'>{word}</w>" for n, word in rows if word.isalnum())
    minidom.parseString(f"<all>{items}</all>").toprettyxml()
    email.message_from_string("Subject: x\n\n" + textwrap.fill(source)).as_bytes()
    zlib.decompress(zlib.compress(source.encode()))
    sum(fractions.Fraction(1, n) for n in range(1, 300))


for _ in range(int(sys.argv[1])):
    if time.process_time() > float(sys.argv[2]):
        break
    one_round(inspect.getsource(textwrap))
