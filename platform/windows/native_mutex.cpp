#include "platform/native_mutex.h"

#include <windows.h>

namespace threadlat::platform {

NativeMutex::NativeMutex() { InitializeSRWLock(reinterpret_cast<SRWLOCK*>(storage_.data())); }

NativeMutex::~NativeMutex() { storage_ = {}; } // An SRWLock owns nothing, so there is no call to destroy one.

void NativeMutex::lock() { AcquireSRWLockExclusive(reinterpret_cast<SRWLOCK*>(storage_.data())); }

void NativeMutex::unlock() { ReleaseSRWLockExclusive(reinterpret_cast<SRWLOCK*>(storage_.data())); }

} // namespace threadlat::platform
