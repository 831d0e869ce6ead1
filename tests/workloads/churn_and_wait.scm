;; Collects many times, on two threads in turn; prints Guile's own count of collections, their CPU time and
;; the size of the heap; and then collects no more until stdin closes.
(use-modules (ice-9 threads))

(define (churn rounds)
  (let ((live (make-vector 2000 '())))
    (do ((i 0 (+ i 1))) ((= i rounds))
      (vector-set! live (modulo i 2000) (make-list 200 i)))))

(join-thread (call-with-new-thread (lambda () (churn 20000))))
(churn 300000)
(gc-disable)
(let ((stats (gc-stats)))
  (format #t "~a ~a ~a~%" (assq-ref stats 'gc-times) (assq-ref stats 'gc-time-taken) (assq-ref stats 'heap-size)))
(force-output)
(read-char)
