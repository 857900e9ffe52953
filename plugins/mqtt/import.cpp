#include "import.hpp"

#include <dlfcn.h>
#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

#include <atomic>

namespace mqtt {
namespace {

using Address = ElfW(Addr);

template <class T>
T* at(Address address) {
  return reinterpret_cast<T*>(address);  // NOLINT(performance-no-int-to-ptr)
}

/// An entry of the library's dynamic section, or 0.
Address entry(const link_map& library, int tag) {
  for (const auto* each = library.l_ld; each->d_tag != DT_NULL; ++each) {
    if (each->d_tag == tag) return each->d_un.d_val;
  }
  return 0;
}

/// Whether the loader has made such an entry absolute depends on the architecture.
Address table(const link_map& library, int tag) {
  const Address address = entry(library, tag);
  return address < library.l_addr ? library.l_addr + address : address;
}

/// The address of the slot, or 0.
Address find_slot(const link_map& library, std::string_view name) {
  const auto* symbols = at<const ElfW(Sym)>(table(library, DT_SYMTAB));
  const auto* names = at<const char>(table(library, DT_STRTAB));
  const size_t step = entry(library, DT_PLTREL) == DT_RELA ? sizeof(ElfW(Rela)) : sizeof(ElfW(Rel));
  for (size_t offset = 0; offset < entry(library, DT_PLTRELSZ); offset += step) {
    const auto& relocation = *at<const ElfW(Rel)>(table(library, DT_JMPREL) + offset);
    const size_t symbol = _ElfW(ELF, __ELF_NATIVE_CLASS, R_SYM)(relocation.r_info);
    if (names + symbols[symbol].st_name == name) return library.l_addr + relocation.r_offset;
  }
  return 0;
}

bool make_writable(Address address) {
  const Address page = getpagesize();
  return mprotect(at<void>(address - address % page), page, PROT_READ | PROT_WRITE) == 0;
}

}  // namespace

Import::Import(void* inside, std::string_view name) {
  Dl_info about{};
  void* library = nullptr;
  if (dladdr1(inside, &about, &library, RTLD_DL_LINKMAP) == 0) return;
  const Address slot = find_slot(*static_cast<link_map*>(library), name);
  if (slot != 0 && make_writable(slot)) slot_ = at<void*>(slot);
}

void* Import::exchange(void* function) {
  if (slot_ == nullptr) return nullptr;
  const std::atomic_ref slot(*slot_);  // Another thread may be calling through it.
  void* before = slot.load(std::memory_order_relaxed);
  slot.store(function, std::memory_order_relaxed);
  return before;
}

}  // namespace mqtt
