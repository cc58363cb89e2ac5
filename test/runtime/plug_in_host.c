/* The process ends cleanly after a plug-in with Wavefold in it is closed, and when main ends by pthread_exit.
 */
#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

static void *use_and_close(void *path) {
  void *plug_in = dlopen(path, RTLD_NOW);
  int (*sum_ones)(void) = NULL;
  if (plug_in)
    *(void **)&sum_ones = dlsym(plug_in, "sum_ones");
  if (!sum_ones || sum_ones() != 0 || dlclose(plug_in) != 0) {
    fputs("the plug-in failed\n", stderr);
    exit(EXIT_FAILURE);
  }
  return NULL;
}

int main(int argc, char **argv) {
  pthread_t thread;
  if (argc != 2 || pthread_create(&thread, NULL, use_and_close, argv[1]) != 0)
    return EXIT_FAILURE;
  pthread_join(thread, NULL);
  use_and_close(argv[1]);
  pthread_exit(NULL);
}
