// Words that a host's compiler takes and some GPU's does not.
#pragma once
#pragma GCC poison try throw thread_local __int128
