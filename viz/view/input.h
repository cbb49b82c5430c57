/* What the user does to the window, apart from the library that reports it. */
#pragma once

#include "viz/canvas/canvas.h"

/* A key that types something is its character. The others come after the last of those. */
enum {
    KEY_LEFT = 0x110000,
    KEY_RIGHT,
    KEY_UP,
    KEY_DOWN,
    KEY_PAGE_UP,
    KEY_PAGE_DOWN,
    KEY_HOME,
    KEY_END,
    KEY_ENTER,
    KEY_ESCAPE,
    KEY_BACKSPACE,
};

typedef enum InputKind {
    INPUT_NONE,
    INPUT_EXPOSE, /* the window needs drawing again */
    INPUT_KEY,
    INPUT_PRESS,
    INPUT_DRAG,
    INPUT_RELEASE,
    INPUT_WHEEL,
    INPUT_CLOSE,
} InputKind;

typedef struct UserInput {
    InputKind kind;
    gunichar key;
    Point at;    /* the pointer */
    Point wheel; /* notches, rightwards and downwards */
    bool shift, control, double_click;
} UserInput;
