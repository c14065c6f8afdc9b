// Shows which files a program reads, and which it looks for in vain. No
// compiler reports the second kind, and a new file in such a place changes its
// result.

#ifndef KILN_SERVICES_FRONTEND_LOOKUPS_H_
#define KILN_SERVICES_FRONTEND_LOOKUPS_H_

#include <string>

namespace kiln {

enum class Lookup { kLook, kRead, kList, kWrite };

// Is told of each path before a program looks it up.
class LookupObserver {
 public:
  virtual ~LookupObserver() = default;

  virtual void Note(const std::string& path, Lookup kind) = 0;

  // The program depends on something that a list of paths cannot tell.
  virtual void LoseTrack() = 0;
};

// From now on, each lookup of this process and its children waits for
// ServeLookup. Returns a descriptor to poll, or -1 where Linux does not allow
// it. Safe between a fork and its exec.
int InterceptLookups();

// Lets one lookup go on, after telling `observer`.
void ServeLookup(int listener, LookupObserver& observer);

}  // namespace kiln

#endif  // KILN_SERVICES_FRONTEND_LOOKUPS_H_
