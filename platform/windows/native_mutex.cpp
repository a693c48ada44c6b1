#include "platform/native_mutex.h"

#include <windows.h>

namespace threadlat::platform {

NativeMutex::NativeMutex() { InitializeSRWLock(reinterpret_cast<SRWLOCK*>(storage_.data())); }

NativeMutex::~NativeMutex() { storage_ = {}; } // An SRWLock owns nothing, so there is no call to destroy one.

void NativeMutex::lock() { AcquireSRWLockExclusive(reinterpret_cast<SRWLOCK*>(storage_.data())); }

void NativeMutex::unlock() { ReleaseSRWLockExclusive(reinterpret_cast<SRWLOCK*>(storage_.data())); }

NativeAdaptiveMutex::NativeAdaptiveMutex() {
    constexpr DWORD spin_count = 4000; // About what Windows' own heap uses.
    static_assert(sizeof(CRITICAL_SECTION) <= sizeof storage_);
    InitializeCriticalSectionAndSpinCount(reinterpret_cast<CRITICAL_SECTION*>(storage_.data()), spin_count);
}
NativeAdaptiveMutex::~NativeAdaptiveMutex() {
    DeleteCriticalSection(reinterpret_cast<CRITICAL_SECTION*>(storage_.data()));
}
void NativeAdaptiveMutex::lock() { EnterCriticalSection(reinterpret_cast<CRITICAL_SECTION*>(storage_.data())); }
void NativeAdaptiveMutex::unlock() { LeaveCriticalSection(reinterpret_cast<CRITICAL_SECTION*>(storage_.data())); }

NativeRwLock::NativeRwLock() { InitializeSRWLock(reinterpret_cast<SRWLOCK*>(storage_.data())); }
NativeRwLock::~NativeRwLock() { storage_ = {}; }
void NativeRwLock::lock() { AcquireSRWLockExclusive(reinterpret_cast<SRWLOCK*>(storage_.data())); }
void NativeRwLock::unlock() { ReleaseSRWLockExclusive(reinterpret_cast<SRWLOCK*>(storage_.data())); }
void NativeRwLock::lock_shared() { AcquireSRWLockShared(reinterpret_cast<SRWLOCK*>(storage_.data())); }
void NativeRwLock::unlock_shared() { ReleaseSRWLockShared(reinterpret_cast<SRWLOCK*>(storage_.data())); }

} // namespace threadlat::platform
