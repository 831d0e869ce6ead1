;; A GC workload for Guile: guile --no-auto-compile churn.scm [ROUNDS]
;; Keeps about 6 MB alive and replaces it over and over, ROUNDS times or for ever.
(define live (make-vector 2000 '()))

(define (churn)
  (do ((i 0 (+ i 1))) ((= i (vector-length live)))
    (vector-set! live i (make-list 200 i))))

(define rounds (and (pair? (cdr (command-line))) (string->number (cadr (command-line)))))

(do ((round 0 (+ round 1))) ((eqv? round rounds))
  (churn))
