// How the fake OpenCL compiler changes a program before PoCL sees it.
//   replace, with   it reads the one text as the other
//   forbidden       it refuses a program that uses one of these names
//   header          it reads this file first, which can redefine built-in functions (see compilers/)
//   divisors        it passes the right side of each division through this macro
#pragma once

#include <string>

#pragma GCC visibility push(hidden)
namespace fake {

std::string misread(std::string source);

}  // namespace fake
#pragma GCC visibility pop
