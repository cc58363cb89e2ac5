/* Errors. The library never aborts or exits, and prints only if WAVEFOLD_LOG is set. */
#ifndef WAVEFOLD_ERROR_H
#define WAVEFOLD_ERROR_H

#ifdef __cplusplus
extern "C" {
#endif

/* What a call returns. wf_last_error explains a failure. */
typedef enum wf_status {
  WF_OK = 0,
  WF_ERROR_ARGUMENT = 1,
  WF_ERROR_CONFIG = 2, /* a config or table that is malformed, or does not fit the device */
  WF_ERROR_MEMORY = 3,
  WF_ERROR_NO_DEVICE = 4,
  WF_ERROR_COMPILE = 5, /* wf_last_error holds the compiler's log */
  WF_ERROR_UNSUPPORTED = 6,
  WF_ERROR_IO = 7,
  WF_ERROR_DEVICE = 8 /* a fault in work already running, whose outputs are undefined */
} wf_status;

/* The constant's name, as text. */
const char *wf_status_name(wf_status status); /* "WF_ERROR_CONFIG" */
/* This thread's last failure: what was wrong, and what is allowed. Read it before the thread's next call. */
const char *wf_last_error(void);
/* The release of the library that is loaded, such as "0.1.0". */
const char *wf_version(void);

#ifdef __cplusplus
}
#endif
#endif
