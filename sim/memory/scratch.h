/* A wave's scratch: memory that each work-item has to itself. */
#pragma once

#include "sim/memory/transfer.h"

enum { SCRATCH_LIMIT = 256 * 1024 }; /* the most bytes that a work-item can have */

enum { ROW_SECTORS = sizeof(Lanes) / SECTOR_BYTES }; /* a row is one dword of every lane */

/* Each of `lanes` moves its part of the payload at base + its offset in its own scratch. `offsets` may be NULL. */
void scratch_move(Wave *wave, const Payload *payload, uint32_t base, const Lanes *offsets, LaneMask lanes);

/* Copies bytes of the whole wave's scratch, by their address from SCRATCH_ADDRESS on. False if they are not in it. */
bool scratch_copy_raw(Wave *wave, uint64_t address, uint8_t *bytes, unsigned size, bool write);
