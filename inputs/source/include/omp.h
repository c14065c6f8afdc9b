// Enough of OpenMP to read past host code. The host's compiler has the real
// header.

#pragma once
#pragma clang system_header

extern "C" {
double omp_get_wtime();
int omp_get_max_threads();
int omp_get_num_procs();
int omp_get_num_threads();
int omp_get_thread_num();
int omp_in_parallel();
void omp_set_dynamic(int);
void omp_set_nested(int);
void omp_set_num_threads(int);

typedef struct omp_lock_t {
  unsigned __word;
} omp_lock_t;
void omp_destroy_lock(omp_lock_t*);
void omp_init_lock(omp_lock_t*);
void omp_set_lock(omp_lock_t*);
int omp_test_lock(omp_lock_t*);
void omp_unset_lock(omp_lock_t*);
}
