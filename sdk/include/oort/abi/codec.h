/* Codecs turn payloads into rows and back. */
#ifndef OORT_ABI_CODEC_H
#define OORT_ABI_CODEC_H

#include "oort/abi/value.h"

#define OORT_CODEC_1 "codec/1"

typedef struct oort_message {
  /* BYTES, with OORT_ARENA_PADDING readable bytes after them, for the codec. A source may also
   * give an OBJECT, which is a row already, or an ERROR, which is reported as a bad message; the
   * codec sees neither. */
  oort_value payload;
  oort_value meta; /* An OBJECT for meta(), or MISSING. */
  uint64_t line;   /* Where it starts in a text file, from 1, or else 0. */
} oort_message;

typedef struct oort_messages {
  const oort_message* items;
  size_t count;
  /* What `split` learnt about the byte stream and `decode` needs, such as a header; or MISSING. */
  oort_value layout;
} oort_messages;

/* A top-level field that some rule reads. */
typedef struct oort_field {
  oort_string name;
  /* Its type in the stream's schema, or MISSING. The host converts; this is only for formats whose
   * text does not tell, so that a STRING keeps "1.50". */
  oort_type declared;
} oort_field;

/* Where `decode` puts rows, by column. Cells start out MISSING. */
typedef struct oort_rows {
  const oort_field* fields; /* The same, at the same address, in every call on one instance. */
  size_t field_count;
  oort_value* const* columns; /* columns[f][r] is field f of row r. */
  /* records[r] is the whole row as an OBJECT, needed only if `whole`; or an ERROR, if the row
   * stands for a message that did not decode. */
  oort_value* records;
  uint32_t* origins; /* origins[r] is the index of the message that row r came from. */
  size_t count;
  size_t capacity;
  /* Makes room for another row. It moves the columns, `records` and `origins`. */
  void (*grow)(struct oort_rows* rows);
  oort_arena* arena; /* Values may point into it, into the payloads and into the layout. */
  bool whole;
} oort_rows;

typedef struct oort_split {
  oort_string bytes; /* In `arena`. They start with what the last call did not consume. */
  bool at_end;
  oort_arena* arena;
  oort_message* messages; /* Out: whole messages, in `arena`. */
  size_t count;           /* Out. */
  oort_value layout;      /* Out: in `arena`. */
  size_t consumed;        /* Out. At the end, everything. */
} oort_split;

typedef struct oort_encoding {
  const oort_value* items; /* Each is one message: a row, or an ARRAY of rows. */
  size_t count;
  bool framed; /* The payloads will be appended to one byte stream, so each must mark its end. */
  oort_arena* arena;
  oort_value* payloads; /* Out: BYTES for each item, or an ERROR. */
  oort_string preamble; /* Out, if framed: what the byte stream begins with. */
} oort_encoding;

/* All calls are [any]. Any may be NULL. */
typedef struct oort_codec {
  /* Appends each message's rows, in order. The result depends on the arguments alone, so that
   * several instances can decode one stream. */
  void (*decode)(void* instance, const oort_messages* messages, oort_rows* rows);
  void (*encode)(void* instance, oort_encoding* encoding);
  /* Cuts one byte stream into messages, over successive calls. What cannot be framed becomes an
   * ERROR message; a failure means that the rest of the stream cannot be read either. */
  oort_status (*split)(void* instance, oort_split* split, oort_error* error);
} oort_codec;

#endif
