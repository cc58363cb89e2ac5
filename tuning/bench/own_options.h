/* The options that primitives' files add to `wavefold bench`. */
#ifndef WAVEFOLD_COMMAND_OWN_OPTIONS_H
#define WAVEFOLD_COMMAND_OWN_OPTIONS_H

#include "primitives/primitive.h"

/* `common`, then a flag for each variant, and each primitive's own options. It lasts as the program does. */
const struct option_spec *with_own_options(const struct option_spec *common);

/* These answer once that table has been parsed. */
bool is_any_own_option_given(void);
bool is_variant_given(const struct primitive *primitive);
bool check_variants(
    struct primitive_list named); /* whether any is given; dies if one applies to none named */

#endif
