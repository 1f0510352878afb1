#pragma once

#include "import/format.h"
#include "import/json/scanner.h"

/* A JSON file whose parts refer to each other in any order, so that it is needed whole. */
typedef struct {
  const IsoImport *import;
  GBytes *bytes;
  IsoText unread; /* at first from the root on */
} IsoJsonDocument;

bool iso_json_document_read (IsoJsonDocument *document, const IsoImport *import, GError **error);

/* After trying to take the root: says why that failed, or adds a problem if more follows it. */
bool iso_json_document_check (IsoJsonDocument *document, bool taken, GError **error);

void iso_json_document_clear (IsoJsonDocument *document);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (IsoJsonDocument, iso_json_document_clear)
