/* The tables of lane semantics. Each gives a NULL kernel for an instruction that it does not have. */
#pragma once

#include "sim/alu/vector/vector.h"

typedef Semantic SemanticFinder(const Inst *inst);

SemanticFinder EVERY_PATH(integer_semantic), EVERY_PATH(float_semantic), EVERY_PATH(compare_semantic);
SemanticFinder EVERY_PATH(convert_semantic), EVERY_PATH(function_semantic), EVERY_PATH(media_semantic);

/* What the clamp bit makes of an integer operation. */
SemanticFinder EVERY_PATH(saturating_semantic);
