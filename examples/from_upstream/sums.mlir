// Upstream dialects only. Each thread sums e^x over its share, on its stack, and adds that to the total.
gpu.module @kernels {
  func.func private @accumulate(%sum: memref<1xf32>, %x: f32) attributes {no_inline} {
    %first = arith.constant 0 : index
    %old = memref.atomic_rmw addf %x, %sum[%first] : (f32, memref<1xf32>) -> f32
    return
  }

  gpu.func @sum_of_exponentials(%values: memref<1024xf32>, %total: memref<1xf32>) kernel {
    %first = arith.constant 0 : index
    %end = arith.constant 1024 : index
    %zero = arith.constant 0.0 : f32
    %start = gpu.thread_id x
    %step = gpu.block_dim x

    %mine = memref.alloca() : memref<1xf32>
    memref.store %zero, %mine[%first] : memref<1xf32>
    scf.for %i = %start to %end step %step {
      %x = memref.load %values[%i] : memref<1024xf32>
      %y = math.exp %x : f32
      func.call @accumulate(%mine, %y) : (memref<1xf32>, f32) -> ()
    }
    %sum = memref.load %mine[%first] : memref<1xf32>
    func.call @accumulate(%total, %sum) : (memref<1xf32>, f32) -> ()
    gpu.return
  }
}
