/* The types of buffer elements and arguments. An element's bits are held in the low end of a uint64_t. */
#pragma once

#include "base/json.h"
#include "sim/numbers/small_float.h"

typedef enum ElementClass {
    ELEMENT_UNSIGNED,
    ELEMENT_SIGNED,
    ELEMENT_SMALL_FLOAT,
    ELEMENT_F32,
    ELEMENT_F64
} ElementClass;

typedef struct ElementType {
    const char *name;
    uint8_t bits;
    ElementClass class;
    const char *numpy;  /* its dtype without the byte order, or NULL */
    const char *opencl; /* its name in kernel metadata, or NULL */
    SmallFloat format;
} ElementType;

/* Every name that element_type knows, ending in NULL. The caller frees the list and not the names. */
const char **element_type_names(void);

/* NULL where there is none. "fp8" and "bf8" are the target's own forms. */
const ElementType *element_type(const char *name, const Target *target);
const ElementType *element_type_from_numpy(const char *dtype);
const ElementType *element_type_from_opencl(const char *name);
const ElementType *element_type_from_value_type(const char *name);

static inline bool element_is_float(const ElementType *type) {
    return type->class >= ELEMENT_SMALL_FLOAT;
}

static inline uint64_t element_bytes(const ElementType *type, uint64_t count) {
    return (count * type->bits + 7) / 8;
}

/* Elements narrower than a byte are packed, the first in the lowest bits. Signed ones are read sign-extended. */
uint64_t element_get(const ElementType *type, const uint8_t *bytes, uint64_t index);
void element_set(const ElementType *type, uint8_t *bytes, uint64_t index, uint64_t bits);

/* For float types. `rounding` is to nearest, up or down. */
double element_to_double(const ElementType *type, uint64_t bits);
uint64_t element_from_double(const ElementType *type, double value, Rounding rounding);

/* A number in the type's range, "nan", "inf" or "-inf" for a float, or the element's bits as a "0x" string. */
bool element_read(const Json *json, const cJSON *node, const ElementType *type, uint64_t *bits);

/* The items of a list into `bytes`, which has room for them. */
bool elements_read(const Json *json, const cJSON *list, const ElementType *type, uint8_t *bytes);

/* With enough digits to tell it from its neighbours. The caller frees it. */
char *element_text(const ElementType *type, uint64_t bits);
