#include "traces/format/extra.h"

bool extra_read(Cursor *cursor, Extra *extra) {
    if (cursor->next == cursor->end)
        return false;
    extra->kind = number_read(cursor);
    extra->moment = number_read(cursor);
    extra->number = number_read(cursor);
    const Cursor bytes = part_read(cursor);
    extra->bytes = bytes.next;
    extra->size = bytes.end - bytes.next;
    return !cursor->failed;
}

bool extra_read_before(Cursor *cursor, uint64_t moment, Extra *extra) {
    Cursor ahead = *cursor;
    if (!extra_read(&ahead, extra) || extra->moment >= moment)
        return false;
    *cursor = ahead;
    return true;
}

Cursor extras_take(Cursor *cursor, uint64_t moment) {
    Extra extra;
    while (extra_read_before(cursor, moment, &extra))
        ;
    const uint8_t *first = cursor->next;
    while (extra_read_before(cursor, moment + 2, &extra))
        ;
    return (Cursor){first, cursor->next};
}
