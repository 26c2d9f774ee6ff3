#include "missing.h"
#ifndef __CUDACC_RTC__
#define N 16
#endif
#define KERNEL __global__ void
namespace ns { template <class T> struct S { S() : n{1} {} __device__ T get() const; virtual void f() { g(); } int n; }; }
extern "C" { enum E { A, B = 2 }; }
template <class F> KERNEL k(F f) { __shared__ int t[N]; f(t); }
int main() { auto s = R"x(})x"; if (s) do { int a = g(), *b; } while (0); else try { k<<<1, 1>>>([] __device__(int *) {}); } catch (...) {} }
/*
In file included from a.cu:1:
b.h:3:4: fatal error: 'missing.h' file not found
a.cu(9): error: identifier "g" is undefined
          detected during instantiation of "void k(F)" at line 8 of a.cu
a.cu:6:2: error: no
a.cu(7): error: no
*/
