#include <stdio.h>
#include <wavefold/wavefold.h>

int main(void) { return puts(wf_version()) < 0; }
