// Stands in for the host compiler's header, which the tool does not ship.
#pragma once

extern "C" {
typedef struct {
  void *_lock;
} omp_lock_t;
typedef struct {
  void *_lock;
} omp_nest_lock_t;
int omp_get_thread_num(), omp_get_num_threads(), omp_get_max_threads();
int omp_get_num_procs(), omp_get_thread_limit(), omp_get_level();
int omp_in_parallel(), omp_get_dynamic(), omp_get_nested();
void omp_set_num_threads(int), omp_set_dynamic(int), omp_set_nested(int);
void omp_set_max_active_levels(int);
double omp_get_wtime(), omp_get_wtick();
void omp_init_lock(omp_lock_t *), omp_destroy_lock(omp_lock_t *);
void omp_set_lock(omp_lock_t *), omp_unset_lock(omp_lock_t *);
int omp_test_lock(omp_lock_t *);
void omp_init_nest_lock(omp_nest_lock_t *),
    omp_destroy_nest_lock(omp_nest_lock_t *);
void omp_set_nest_lock(omp_nest_lock_t *),
    omp_unset_nest_lock(omp_nest_lock_t *);
}
