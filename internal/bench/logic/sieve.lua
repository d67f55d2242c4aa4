-- The sieve of Eratosthenes, over one flat array.
local function count_primes(limit)
  local composite = {}
  for i = 1, limit do composite[i] = false end
  local count = 0
  for i = 2, limit - 1 do
    if not composite[i] then
      count = count + 1
      for j = i * i, limit - 1, i do composite[j] = true end
    end
  end
  return count
end

local total = 0
for round = 0, 999 do total = total + count_primes(100000 + round) end
print(string.format("%d", total))
