#include "sim/fix/pins.h"

#include "base/order.h"

static int pin_order(const void *left, const void *right) {
    const Pin *a = left, *b = right;
    return ORDER(a->start, b->start) ?: ORDER(a->end, b->end) ?: ORDER(a->line, b->line);
}

void pins_settle(PinList *pins) {
    ARRAY_SORT(pins, pin_order);
    size_t kept = 0;
    uint64_t reached = 0;
    for (size_t i = 0; i < pins->count; i++) {
        Pin pin = pins->items[i];
        pin.start = MAX(pin.start, reached);
        if (pin.start < pin.end) {
            pins->items[kept++] = pin;
            reached = pin.end;
        }
    }
    pins->count = kept;
}

static int address_order(const void *key, const void *item) {
    const uint64_t address = *(const uint64_t *)key;
    const Pin *pin = item;
    return (address >= pin->end) - (address < pin->start);
}

const Pin *pins_find(const PinList *pins, uint64_t address) {
    return pins->count ? bsearch(&address, pins->items, pins->count, sizeof(Pin), address_order) : NULL;
}

bool pins_cover(const PinList *pins, Pin wanted) {
    for (const Pin *pin; wanted.start < wanted.end && (pin = pins_find(pins, wanted.start));)
        wanted.start = pin->end;
    return wanted.start >= wanted.end;
}
