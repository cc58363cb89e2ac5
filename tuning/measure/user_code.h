/* The structs and maps that `wavefold bench` knows, as programs write them. Their code is C that is also C++,
 * so one text serves the library, the host's reference, and the twins that the vendor's compiler builds. */
#ifndef WAVEFOLD_COMMAND_USER_CODE_H
#define WAVEFOLD_COMMAND_USER_CODE_H

#define UNWRAP(...) __VA_ARGS__

/* clang-format off */
#define FOR_FIELDS(count, statement) for (int k = 0; k < (count); ++k) { statement; }
#define KEEP_LEAST(field) a.field = b.field < a.field ? b.field : a.field
#define KEEP_MOST(field) a.field = b.field > a.field ? b.field : a.field

/* X(name, the type whose random values fill it, its operator's name, members, identity, the operator, which
 * takes `b` into `a`, and what turns a random `a` into an input whose long combinations stay finite). */
#define EACH_STRUCT(X) \
  X(mask8, WF_U8, xor, (uint8_t bits;), (0), (a.bits ^= b.bits;), ()) \
  X(rgb8, WF_U8, max, (uint8_t v[3];), ({0}), (FOR_FIELDS(3, KEEP_MOST(v[k]))), ()) \
  X(range16, WF_I16, bounds, (int16_t low, high;), (32767, -32768), (KEEP_LEAST(low); KEEP_MOST(high);), ()) \
  X(complex32, WF_F32, sum, (float re, im;), (0, 0), (a.re += b.re; a.im += b.im;), ()) \
  X(affine32, WF_F32, compose, (float m, c;), (1, 0), (a.c = a.c * b.m + b.c; a.m *= b.m;), \
    (a.m = 1 + a.m / 16384;)) \
  X(peak32, WF_F32, argmax, (float value; uint32_t index;), (-1e30F, 0), (if (b.value > a.value) a = b;), ()) \
  X(vector3f, WF_F32, sum, (float v[3];), ({0}), (FOR_FIELDS(3, a.v[k] += b.v[k])), ()) \
  X(complex64, WF_F64, sum, (double re, im;), (0, 0), (a.re += b.re; a.im += b.im;), ()) \
  X(peak64, WF_F32, argmax, (float value; uint32_t unused; uint64_t index;), (-1e30F, 0, 0), \
    (if (b.value > a.value) a = b;), ()) \
  X(matrix2f, WF_F32, product, (float p, q, r, s;), (1, 0, 0, 1), \
    (const float p = a.p * b.p + a.q * b.r; const float r = a.r * b.p + a.s * b.r; \
     a.q = a.p * b.q + a.q * b.s; a.s = a.r * b.q + a.s * b.s; a.p = p; a.r = r;), \
    (a.p = 1 + a.p / 16384; a.q /= 16384; a.r /= 16384; a.s = 1 + a.s / 16384;)) \
  X(state5f, WF_F32, sum, (float v[5];), ({0}), (FOR_FIELDS(5, a.v[k] += b.v[k])), ()) \
  X(vector3d, WF_F64, sum, (double v[3];), ({0}), (FOR_FIELDS(3, a.v[k] += b.v[k])), ()) \
  X(box3f, WF_F32, bounds, (float low[3], high[3];), ({1e30F, 1e30F, 1e30F}, {-1e30F, -1e30F, -1e30F}), \
    (FOR_FIELDS(3, KEEP_LEAST(low[k]); KEEP_MOST(high[k]))), ()) \
  X(vector4d, WF_F64, sum, (double v[4];), ({0}), (FOR_FIELDS(4, a.v[k] += b.v[k])), ()) \
  X(stress6d, WF_F64, sum, (double v[6];), ({0}), (FOR_FIELDS(6, a.v[k] += b.v[k])), ()) \
  X(counts16, WF_U32, sum, (uint32_t v[16];), ({0}), (FOR_FIELDS(16, a.v[k] += b.v[k])), ()) \
  X(moments8d, WF_F64, sum, (double v[8];), ({0}), (FOR_FIELDS(8, a.v[k] += b.v[k])), ())

/* X(name, input, output, what else it has, and its code, which makes `r` from `x`, `i` and the array `y`).
 * A number's operator is the sum. */
#define EACH_MAP(X) \
  X(square, float, double, 0, (r = (double)x * x;)) \
  X(positive, float, int32_t, 0, (r = x > 0;)) \
  X(dot, double, double, MAP_READS_Y, (r = x * y[i];)) \
  X(two_dots, double, complex64, MAP_READS_Y, (r.re = x * y[i]; r.im = x * x;)) \
  X(argmax32, float, peak32, MAP_ENDS_IN_INDEX, (r.value = x; r.index = (uint32_t)i;)) \
  X(argmax, float, peak64, MAP_ENDS_IN_INDEX, (r.value = x; r.index = i;)) \
  X(energy, vector3d, double, 0, (r = x.v[0] * x.v[0] + x.v[1] * x.v[1] + x.v[2] * x.v[2];)) \
  X(box, vector3f, box3f, 0, (FOR_FIELDS(3, r.low[k] = r.high[k] = x.v[k]))) \
  X(series, float, float, MAP_HAS_NO_INPUT, (const float t = (float)(i % 1024) / 1024; r = 1 - t * t;))
/* clang-format on */

/* An index is the second half of the output's bytes. */
enum { MAP_READS_Y = 1, MAP_ENDS_IN_INDEX = 2, MAP_HAS_NO_INPUT = 4 };

#define DECLARE_STRUCT(name, field, op, members, identity, combine, tame) \
  typedef struct name { \
    UNWRAP members \
  } name; /* NOLINT(bugprone-macro-parentheses): a name */

#endif
