/* A workgroup's LDS, as the lanes of a wave reach it. */
#pragma once

#include "sim/memory/transfer.h"

/* Each of `lanes`, which may be none, moves its part of the payload at base + its address. */
void lds_move(Wave *wave, const Payload *payload, uint32_t base, const Lanes *addresses, LaneMask lanes);

/* The LDS half of a transfer between memory and LDS, where M0 says. */
void lds_move_direct(Wave *wave, const Payload *payload);
