"""Tag each line of standard input with dslim/bert-base-NER. Needs `pip install transformers torch`."""

import json
import sys

from transformers import pipeline

lines = [line for line in sys.stdin.read().split("\n") if line.strip()]
ner = pipeline("ner", "dslim/bert-base-NER", aggregation_strategy="first")
for line, found in zip(lines, ner(lines, batch_size=8), strict=True):
    print(json.dumps({"text": line, "spans": [[each["start"], each["end"], each["entity_group"]] for each in found]}))
