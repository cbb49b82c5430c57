/* The layout of the JSON report, which both its writer and its reader follow. */
#pragma once

#include "cli/formats/formats.h"

enum { REPORT_VERSION = 1 };

typedef enum FieldType {
    FIELD_NAME, /* an interned string */
    FIELD_TEXT, /* an owned string */
    FIELD_BOOL,
    FIELD_NUMBER, /* unsigned, of any size; from 2^53 up, where JSON's numbers are not exact, a string */
    FIELD_INT,
    FIELD_MASK, /* 64 bits, as a hexadecimal string */
    FIELD_CHOICE,
    FIELD_OBJECT,
    FIELD_TUPLE, /* a C array */
    FIELD_LIST,  /* an ARRAY */
} FieldType;

/* Some bytes of a struct. */
typedef struct Member {
    size_t offset, size;
} Member;

typedef struct JsonField JsonField;
struct JsonField {
    const char *key; /* NULL ends a list of fields */
    FieldType type;
    Member member;
    Member condition; /* the field is left out when this is zero; reading it sets a bool. Size 0 for always */
    bool required;    /* in a report that is read */
    const char *const *choices;
    const JsonField *inner; /* an object's fields, or the one that describes each item */
};

typedef struct Document {
    uint32_t version;
    Report report;
    Shard shard;
} Document;

extern const JsonField document_fields[];

typedef ARRAY(char) AnyArray;
