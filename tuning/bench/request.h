/* The command line of `wavefold bench`. */
#ifndef WAVEFOLD_COMMAND_REQUEST_H
#define WAVEFOLD_COMMAND_REQUEST_H

#include "cli/values.h"
#include "primitives/primitive.h"

enum { MAX_CONFIGS = 64 };

struct config_list {
  wf_config configs[MAX_CONFIGS];
  size_t count; /* 1 at least */
};

struct request {
  struct primitive_list primitives;
  struct type_list types;
  struct size_list sizes; /* none: the device's default */
  struct config_list configs;
  const struct map *map;
  wf_op op;         /* 0: the primitive's */
  wf_type out_type; /* 0: the input's */
  uint64_t offset;
  uint64_t draws, seed;
  unsigned samples; /* 0: the device's default */
  int device;
  bool in_place, json;
  bool is_bare; /* nothing on the command line picks a call */
};

struct request parse_request(int argc, char **argv);
/* What the options say of each of the primitive's rows. It lacks a type and a size. */
struct problem common_problem(const struct request *request, const struct primitive *primitive);

#endif
