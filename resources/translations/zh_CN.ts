<?xml version='1.0' encoding='utf-8'?>
<TS version="2.1" language="zh_CN">
 <context>
  <name>GMM Studio</name>
  <message>
   <source>The Parquet file is damaged: {cause}.</source>
   <translation>Parquet 文件已损坏：{cause}。</translation>
  </message>
  <message>
   <source>The array holds Python objects, which are not safe to load. Save it as numbers.</source>
   <translation>该数组含有 Python 对象，加载不安全。请将其保存为数值。</translation>
  </message>
  <message>
   <source>The array has {count} dimensions; a table has one or two.</source>
   <translation>该数组有 {count} 维，而表格只能是一维或二维。</translation>
  </message>
  <message>
   <source>The array file is damaged: {cause}.</source>
   <translation>数组文件已损坏：{cause}。</translation>
  </message>
  <message>
   <source>The array must hold real numbers or text.</source>
   <translation>数组必须由实数或文本组成。</translation>
  </message>
  <message>
   <source>{name} has no rows of data.</source>
   <translation>{name} 中没有数据行。</translation>
  </message>
  <message>
   <source>Reading the numbers</source>
   <translation>正在读取数值</translation>
  </message>
  <message>
   <source>{example} may have a decimal mark or a thousands separator. Choose the decimal mark.</source>
   <translation>{example} 中的符号可能是小数点，也可能是千位分隔符。请选择小数点符号。</translation>
  </message>
  <message>
   <source>The header cannot be row {row}: there are {rows} rows.</source>
   <translation>表头不能是第 {row} 行：文件只有 {rows} 行。</translation>
  </message>
  <message>
   <source>The file is empty.</source>
   <translation>文件是空的。</translation>
  </message>
  <message>
   <source>Row {row} has {found} cells where {expected} are expected. Check that row, the separator and the header row.</source>
   <translation>第 {row} 行有 {found} 个单元格，应为 {expected} 个。请检查该行、分隔符和表头行。</translation>
  </message>
  <message>
   <source>The FCS file is damaged: {cause}.</source>
   <translation>FCS 文件已损坏：{cause}。</translation>
  </message>
  <message>
   <source>The FCS file's spillover matrix cannot be undone. Read the file without compensation.</source>
   <translation>FCS 文件的溢出矩阵不可逆。请不做补偿读取该文件。</translation>
  </message>
  <message>
   <source>The FCS file holds histograms, and not a list of events. Export it in list mode.</source>
   <translation>该 FCS 文件保存的是直方图，而不是事件列表。请以列表模式导出。</translation>
  </message>
  <message>
   <source>The FCS file's values are text, or packed into parts of bytes. Export it again as FCS 3.1.</source>
   <translation>该 FCS 文件的数值为文本，或未按整字节存放。请重新导出为 FCS 3.1。</translation>
  </message>
  <message>
   <source>The FCS file is damaged: it gives two places for its events.</source>
   <translation>FCS 文件已损坏：它给出了两个事件数据位置。</translation>
  </message>
  <message>
   <source>The FCS file is damaged: it declares {declared:,} events, and holds {held:,}.</source>
   <translation>FCS 文件已损坏：它声明有 {declared:,} 个事件，实际有 {held:,} 个。</translation>
  </message>
  <message>
   <source>The FCS file's byte order, {order}, does not suit its values.</source>
   <translation>FCS 文件的字节序 {order} 与其数值不符。</translation>
  </message>
  <message>
   <source>A line has over {most:,} characters, so this is not a table that can be read.</source>
   <translation>有一行超过了 {most:,} 个字符，因此这不是可以读取的表格。</translation>
  </message>
  <message>
   <source>The text is not all in {encoding}. Choose its encoding.</source>
   <translation>文本并非全部是 {encoding} 编码。请选择它的编码。</translation>
  </message>
  <message>
   <source>This is not a table: it is a binary file of a kind that GMM Studio does not read.</source>
   <translation>这不是表格，而是 GMM Studio 无法读取的二进制文件。</translation>
  </message>
  <message>
   <source>{example} may be two columns or one number. Choose the separator or the decimal mark.</source>
   <translation>{example} 可能是两列，也可能是一个数。请选择分隔符或小数点符号。</translation>
  </message>
  <message>
   <source>The file cannot be split into cells at line {line}: a quotation mark is not closed or is out of place.</source>
   <translation>无法在第 {line} 行拆分单元格：有引号未闭合或位置不对。</translation>
  </message>
  <message>
   <source>{name} is a GraphPad Prism file. In Prism, open the data table and use File → Export to save it as CSV.</source>
   <translation>{name} 是 GraphPad Prism 文件。请在 Prism 中打开数据表，用 File → Export 另存为 CSV。</translation>
  </message>
  <message>
   <source>{name} holds R data. In R, save the table with write.csv.</source>
   <translation>{name} 是 R 数据。请在 R 中用 write.csv 保存表格。</translation>
  </message>
  <message>
   <source>{name} is an HDF5 or NetCDF file. Export the table that you want from it as CSV.</source>
   <translation>{name} 是 HDF5 或 NetCDF 文件。请把其中需要的表格导出为 CSV。</translation>
  </message>
  <message>
   <source>{name} is a MATLAB file. In MATLAB, save the table with writetable or writematrix.</source>
   <translation>{name} 是 MATLAB 文件。请在 MATLAB 中用 writetable 或 writematrix 保存表格。</translation>
  </message>
  <message>
   <source>{name} is a database. Export the table that you want from it as CSV.</source>
   <translation>{name} 是数据库。请把其中需要的表格导出为 CSV。</translation>
  </message>
  <message>
   <source>{name} is an Arrow or Feather file. Save the table as Parquet.</source>
   <translation>{name} 是 Arrow 或 Feather 文件。请把表格另存为 Parquet。</translation>
  </message>
  <message>
   <source>{name} is a Python pickle, which is not safe to load. Save the table as CSV.</source>
   <translation>{name} 是 Python pickle，载入它不安全。请把表格另存为 CSV。</translation>
  </message>
  <message>
   <source>{name} is a PDF. Copy its table into a spreadsheet, and open that.</source>
   <translation>{name} 是 PDF。请把其中的表格复制到电子表格中再打开。</translation>
  </message>
  <message>
   <source>{name} is packed in a way that GMM Studio does not read. Unpack it first; if it is R data, save it as CSV.</source>
   <translation>GMM Studio 不能读取 {name} 的压缩方式。请先解压；如果是 R 数据，请另存为 CSV。</translation>
  </message>
  <message>
   <source>{name} is damaged: it does not begin as a file of its kind does.</source>
   <translation>{name} 已损坏：文件开头与其类型不符。</translation>
  </message>
  <message>
   <source>{name} is damaged, and cannot be unpacked: {cause}.</source>
   <translation>{name} 已损坏，无法解压：{cause}。</translation>
  </message>
  <message>
   <source>Unpacked, the file is over the limit of {most:,} MB.</source>
   <translation>文件解压后超过 {most:,} MB 的上限。</translation>
  </message>
  <message>
   <source>Unpacking the file</source>
   <translation>正在解压文件</translation>
  </message>
  <message>
   <source>{name} is empty.</source>
   <translation>{name} 是空的。</translation>
  </message>
  <message>
   <source>{name} must hold just one table, but holds: {names}. Unpack it first.</source>
   <translation>{name} 必须只含一个表格，但其中有：{names}。请先解压。</translation>
  </message>
  <message>
   <source>{name} is protected by a password. Unpack it first.</source>
   <translation>{name} 有密码保护。请先解压。</translation>
  </message>
  <message>
   <source>The table has more than {most:,} rows, which is the limit.</source>
   <translation>表格超过了 {most:,} 行的上限。</translation>
  </message>
  <message>
   <source>The table has more than {most:,} columns, which is the limit.</source>
   <translation>表格超过了 {most:,} 列的上限。</translation>
  </message>
  <message>
   <source>The table has more than {most:,} cells, which is the limit.</source>
   <translation>表格超过了 {most:,} 个单元格的上限。</translation>
  </message>
  <message>
   <source>The file holds {size:,} MB, and the limit is {most:,} MB.</source>
   <translation>文件有 {size:,} MB，而上限为 {most:,} MB。</translation>
  </message>
  <message>
   <source>Reading row {count:,}</source>
   <translation>正在读取第 {count:,} 行</translation>
  </message>
  <message>
   <source>A dilution series can have at most {most} different values.</source>
   <translation>倍比稀释系列最多只能有 {most} 个不同的值。</translation>
  </message>
  <message>
   <source>measurement</source>
   <translation>测量值</translation>
  </message>
  <message>
   <source>answer</source>
   <translation>作答</translation>
  </message>
  <message>
   <source>identifier</source>
   <translation>编号</translation>
  </message>
  <message>
   <source>date</source>
   <translation>日期</translation>
  </message>
  <message>
   <source>position</source>
   <translation>位置</translation>
  </message>
  <message>
   <source>error</source>
   <translation>误差</translation>
  </message>
  <message>
   <source>weight</source>
   <translation>权重</translation>
  </message>
  <message>
   <source>text</source>
   <translation>文本</translation>
  </message>
  <message>
   <source>classes</source>
   <translation>分组区间</translation>
  </message>
  <message>
   <source>class limit</source>
   <translation>组限</translation>
  </message>
  <message>
   <source>you have said so</source>
   <translation>由您指定</translation>
  </message>
  <message>
   <source>its name says so</source>
   <translation>根据列名判断</translation>
  </message>
  <message>
   <source>the file says so</source>
   <translation>文件中如此声明</translation>
  </message>
  <message>
   <source>every value has a label</source>
   <translation>每个值都有标签</translation>
  </message>
  <message>
   <source>it has only two or three values</source>
   <translation>只有两三个取值</translation>
  </message>
  <message>
   <source>it counts upwards</source>
   <translation>数值逐行递增</translation>
  </message>
  <message>
   <source>it gives each row a number of its own</source>
   <translation>它给每一行一个各不相同的编号</translation>
  </message>
  <message>
   <source>it only rises, as a clock does</source>
   <translation>它像时钟一样只增不减</translation>
  </message>
  <message>
   <source>it is the rows' own numbers, with no name</source>
   <translation>是没有列名的行号</translation>
  </message>
  <message>
   <source>its numbers have leading zeros</source>
   <translation>数字带有前导零</translation>
  </message>
  <message>
   <source>its values look like dates</source>
   <translation>数值像日期</translation>
  </message>
  <message>
   <source>its values look like times of day</source>
   <translation>数值像一天中的时刻</translation>
  </message>
  <message>
   <source>its values are spread evenly, like places in a picture</source>
   <translation>数值均匀分布，像图像中的位置</translation>
  </message>
  <message>
   <source>it is a survey tool's own record</source>
   <translation>是问卷工具自己的记录</translation>
  </message>
  <message>
   <source>it is named as the error of {other}</source>
   <translation>列名表明它是 {other} 的误差</translation>
  </message>
  <message>
   <source>it is nearly empty</source>
   <translation>几乎为空</translation>
  </message>
  <message>
   <source>it gives the upper ends of the classes in {other}</source>
   <translation>是 {other} 各组段的上限</translation>
  </message>
  <message>
   <source>it is a running total over {other}</source>
   <translation>是按 {other} 的累计值</translation>
  </message>
  <message>
   <source>There is no table {number}: the last is {count}.</source>
   <translation>没有第 {number} 个表格：最后一个是第 {count} 个。</translation>
  </message>
  <message>
   <source>The file is damaged, or is not a workbook: {cause}.</source>
   <translation>文件已损坏，或不是工作簿：{cause}。</translation>
  </message>
  <message>
   <source>The sheet is empty.</source>
   <translation>工作表是空的。</translation>
  </message>
  <message>
   <source>The file cannot be read: {cause}.</source>
   <translation>无法读取该文件：{cause}。</translation>
  </message>
  <message>
   <source>The values of this line do not stand under the names: {line}</source>
   <translation>这一行的数值没有对齐在列名之下：{line}</translation>
  </message>
  <message>
   <source>commas</source>
   <translation>逗号</translation>
  </message>
  <message>
   <source>semicolons</source>
   <translation>分号</translation>
  </message>
  <message>
   <source>tabs</source>
   <translation>制表符</translation>
  </message>
  <message>
   <source>bars</source>
   <translation>竖线</translation>
  </message>
  <message>
   <source>spaces</source>
   <translation>空格</translation>
  </message>
  <message>
   <source>one column</source>
   <translation>单列</translation>
  </message>
  <message>
   <source>title rows ({count})</source>
   <translation>标题行（{count}）</translation>
  </message>
  <message>
   <source>the row of units</source>
   <translation>单位行</translation>
  </message>
  <message>
   <source>further header rows ({count})</source>
   <translation>其余表头行（{count}）</translation>
  </message>
  <message>
   <source>blank rows ({count})</source>
   <translation>空行（{count}）</translation>
  </message>
  <message>
   <source>summary rows ({count})</source>
   <translation>汇总行（{count}）</translation>
  </message>
  <message>
   <source>notes and repeated headers ({count})</source>
   <translation>注释和重复的表头（{count}）</translation>
  </message>
  <message>
   <source>Cells beside the table ({count:,}) are not read.</source>
   <translation>表格旁边的单元格（{count:,}）未读取。</translation>
  </message>
  <message>
   <source>The sheet's hidden rows ({count:,}) are read like the others.</source>
   <translation>工作表中隐藏的行（{count:,}）与其他行一样读取。</translation>
  </message>
  <message>
   <source>The sheet's error cells ({count:,}) are read as empty.</source>
   <translation>工作表中的错误单元格（{count:,}）按空值读取。</translation>
  </message>
  <message>
   <source>The file has further data sets, and only the first is read.</source>
   <translation>文件中还有其他数据集，只读取了第一个。</translation>
  </message>
  <message>
   <source>The file's own spillover matrix is applied to {count} channels.</source>
   <translation>已对 {count} 个通道应用文件自带的溢出矩阵。</translation>
  </message>
  <message>
   <source>The file's spillover matrix is not applied.</source>
   <translation>未应用文件的溢出矩阵。</translation>
  </message>
  <message>
   <source>Opening the file</source>
   <translation>正在打开文件</translation>
  </message>
  <message>
   <source>There is no encoding called {encoding}.</source>
   <translation>没有名为 {encoding} 的编码。</translation>
  </message>
  <message>
   <source>Pasted table</source>
   <translation>粘贴的表格</translation>
  </message>
  <message>
   <source>{name} cannot be opened: {cause}.</source>
   <translation>无法打开 {name}：{cause}。</translation>
  </message>
  <message>
   <source>sheet {name}</source>
   <translation>工作表 {name}</translation>
  </message>
  <message>
   <source>{encoding} (a guess)</source>
   <translation>{encoding}（推测）</translation>
  </message>
  <message>
   <source>decimal commas</source>
   <translation>逗号作小数点</translation>
  </message>
  <message>
   <source>table {number} of {count}</source>
   <translation>共 {count} 个表格中的第 {number} 个</translation>
  </message>
  <message>
   <source>the wells of {count} plates</source>
   <translation>{count} 块板的各孔</translation>
  </message>
  <message>
   <source>the wells of a plate</source>
   <translation>一块板的各孔</translation>
  </message>
  <message>
   <source>header in row {row}</source>
   <translation>表头在第 {row} 行</translation>
  </message>
  <message>
   <source>no header</source>
   <translation>无表头</translation>
  </message>
  <message>
   <source>{count} columns stacked</source>
   <translation>已堆叠 {count} 列</translation>
  </message>
  <message>
   <source>Read as: {how}.</source>
   <translation>读取方式：{how}。</translation>
  </message>
  <message>
   <source>Left out: {rows}.</source>
   <translation>已略去：{rows}。</translation>
  </message>
  <message>
   <source>Hidden columns, not ticked at first: {names}.</source>
   <translation>隐藏的列，起初不勾选：{names}。</translation>
  </message>
  <message>
   <source>Galton's heights</source>
   <translation>高尔顿身高数据</translation>
  </message>
  <message>
   <source>The heights of 898 men and women, in inches. Can the two be told apart without their labels?</source>
   <translation>898 名男女的身高（英寸）。不看性别标签，能把两者分开吗？</translation>
  </message>
  <message>
   <source>Old Faithful</source>
   <translation>老忠实间歇泉</translation>
  </message>
  <message>
   <source>The lengths of 272 eruptions of a geyser, and the waits between them, in minutes.</source>
   <translation>一处间歇泉 272 次喷发的时长及其间隔（分钟）。</translation>
  </message>
  <message>
   <source>Iris flowers</source>
   <translation>鸢尾花</translation>
  </message>
  <message>
   <source>The sepals and petals of 150 irises of three species, in cm.</source>
   <translation>三个品种共 150 朵鸢尾花的花萼和花瓣（厘米）。</translation>
  </message>
  <message>
   <source>Palmer penguins</source>
   <translation>帕尔默企鹅</translation>
  </message>
  <message>
   <source>The bills, flippers and masses of 344 penguins of three species.</source>
   <translation>三个物种共 344 只企鹅的喙、鳍肢和体重。</translation>
  </message>
  <message>
   <source>Round blobs</source>
   <translation>圆形点团</translation>
  </message>
  <message>
   <source>Tilted strips</source>
   <translation>倾斜条带</translation>
  </message>
  <message>
   <source>Unequal sizes</source>
   <translation>大小不等</translation>
  </message>
  <message>
   <source>Unequal SDs</source>
   <translation>标准差不等</translation>
  </message>
  <message>
   <source>One inside another</source>
   <translation>内外嵌套</translation>
  </message>
  <message>
   <source>A cross</source>
   <translation>十字交叉</translation>
  </message>
  <message>
   <source>Two moons</source>
   <translation>双月形</translation>
  </message>
  <message>
   <source>Antibodies at four sites (simulated)</source>
   <translation>四个地点的抗体（模拟）</translation>
  </message>
  <message>
   <source>Fish lengths by month (simulated)</source>
   <translation>各月的鱼体长（模拟）</translation>
  </message>
  <message>
   <source>Cells with six markers (simulated)</source>
   <translation>带六个标记的细胞（模拟）</translation>
  </message>
  <message>
   <source>Six scale scores (simulated)</source>
   <translation>六个量表得分（模拟）</translation>
  </message>
  <message>
   <source>Zircon ages with errors (simulated)</source>
   <translation>带误差的锆石年龄（模拟）</translation>
  </message>
  <message>
   <source>Antibodies by age (simulated)</source>
   <translation>各年龄的抗体水平（模拟）</translation>
  </message>
  <message>
   <source>A marker that drifts (simulated)</source>
   <translation>随年龄和板漂移的标志物（模拟）</translation>
  </message>
  <message>
   <source>Eight yes/no symptoms (simulated)</source>
   <translation>八个是/否症状（模拟）</translation>
  </message>
  <message>
   <source>Worm eggs in sheep (simulated)</source>
   <translation>绵羊的虫卵数（模拟）</translation>
  </message>
  <message>
   <source>Memory over six years (simulated)</source>
   <translation>六年间的记忆评分（模拟）</translation>
  </message>
  <message>
   <source>Two coins</source>
   <translation>两枚硬币</translation>
  </message>
  <message>
   <source>Two crossing lines</source>
   <translation>两条相交的直线</translation>
  </message>
  <message>
   <source>height</source>
   <translation>身高（英寸）</translation>
  </message>
  <message>
   <source>eruptions</source>
   <translation>喷发时长（分钟）</translation>
  </message>
  <message>
   <source>waiting</source>
   <translation>间隔（分钟）</translation>
  </message>
  <message>
   <source>Sepal.Length</source>
   <translation>花萼长（厘米）</translation>
  </message>
  <message>
   <source>Sepal.Width</source>
   <translation>花萼宽（厘米）</translation>
  </message>
  <message>
   <source>Petal.Length</source>
   <translation>花瓣长（厘米）</translation>
  </message>
  <message>
   <source>Petal.Width</source>
   <translation>花瓣宽（厘米）</translation>
  </message>
  <message>
   <source>bill_length_mm</source>
   <translation>喙长（毫米）</translation>
  </message>
  <message>
   <source>bill_depth_mm</source>
   <translation>喙厚（毫米）</translation>
  </message>
  <message>
   <source>flipper_length_mm</source>
   <translation>鳍肢长（毫米）</translation>
  </message>
  <message>
   <source>body_mass_g</source>
   <translation>体重（克）</translation>
  </message>
  <message>
   <source>There is no sample called {name}. The samples are: {names}.</source>
   <translation>没有名为 {name} 的示例。可用的示例有：{names}。</translation>
  </message>
  <message>
   <source>Stacking needs two or more different columns.</source>
   <translation>堆叠需要两个或更多不同的列。</translation>
  </message>
  <message>
   <source>{table} has no column called {name}. Its columns are: {names}.</source>
   <translation>{table} 中没有名为 {name} 的列。它的列有：{names}。</translation>
  </message>
  <message>
   <source>The column {name} does not hold numbers.</source>
   <translation>{name} 列不是数值列。</translation>
  </message>
  <message>
   <source>No row has {value} in the column {name}.</source>
   <translation>{name} 列中没有取值为 {value} 的行。</translation>
  </message>
  <message>
   <source>The workbook is protected by a password. Save a copy without one.</source>
   <translation>工作簿有密码保护。请另存一份不带密码的副本。</translation>
  </message>
  <message>
   <source>Reading the sheet {name}</source>
   <translation>正在读取工作表 {name}</translation>
  </message>
  <message>
   <source>There is no sheet called {name}. The sheets are: {names}.</source>
   <translation>没有名为 {name} 的工作表。现有工作表：{names}。</translation>
  </message>
  <message>
   <source>Writing the labels</source>
   <translation>正在写入标签</translation>
  </message>
  <message>
   <source>There is no display to open the window on. To fit without one, see: gmm-studio fit --help</source>
   <translation>没有可用于打开窗口的显示器。如需在无显示器时拟合，请参阅：gmm-studio fit --help</translation>
  </message>
  <message>
   <source>The window cannot open. {advice}</source>
   <translation>无法打开窗口。{advice}</translation>
  </message>
  <message>
   <source>An MP4 needs the program ffmpeg, which was not found. Install it, or save a GIF.</source>
   <translation>导出 MP4 需要 ffmpeg，但未找到该程序。请安装它，或改存为 GIF。</translation>
  </message>
  <message>
   <source>Drawing frame {done} of {count}</source>
   <translation>正在绘制第 {done} 帧，共 {count} 帧</translation>
  </message>
  <message>
   <source>ffmpeg could not write the video: {cause}</source>
   <translation>ffmpeg 无法写入视频：{cause}</translation>
  </message>
  <message>
   <source>No column is the subject, so there are only rows to label.</source>
   <translation>没有一列是个体列，因此只能给各行加标签。</translation>
  </message>
  <message>
   <source>The answers cannot determine this many groups, so there are no labels. Fit fewer groups.</source>
   <translation>这些回答无法确定这么多组，因此没有标签。请减少组数。</translation>
  </message>
  <message>
   <source>{name} was saved by a newer GMM Studio. Update to open it.</source>
   <translation>{name} 由更新版本的 GMM Studio 保存。请升级后再打开。</translation>
  </message>
  <message>
   <source>{name} is damaged, or is not a GMM Studio model.</source>
   <translation>{name} 已损坏，或不是 GMM Studio 模型。</translation>
  </message>
  <message>
   <source>Groups in “{name}”</source>
   <translation>“{name}”中的分组</translation>
  </message>
  <message>
   <source>Play</source>
   <translation>播放</translation>
  </message>
  <message>
   <source>Pause</source>
   <translation>暂停</translation>
  </message>
  <message>
   <source>Iteration</source>
   <translation>迭代</translation>
  </message>
  <message>
   <source>A workbook holds at most {most:,} rows, and this table has {rows:,}. Save it as CSV or Parquet.</source>
   <translation>工作簿最多容纳 {most:,} 行，而此表有 {rows:,} 行。请保存为 CSV 或 Parquet。</translation>
  </message>
  <message>
   <source>A cell is too long for a workbook. Save the labels as CSV or Parquet.</source>
   <translation>有单元格过长，无法写入工作簿。请把标签保存为 CSV 或 Parquet。</translation>
  </message>
  <message>
   <source>Labels</source>
   <translation>标签</translation>
  </message>
  <message>
   <source>Components</source>
   <translation>分量</translation>
  </message>
  <message>
   <source>{name} has sheets that would be lost ({sheets}). Give the labels another name.</source>
   <translation>{name} 中的一些工作表会丢失（{sheets}）。请为标签另取一个文件名。</translation>
  </message>
  <message>
   <source>Iteration {i}</source>
   <translation>第 {i} 次迭代</translation>
  </message>
  <message>
   <source>Component</source>
   <translation>分量</translation>
  </message>
  <message>
   <source>The yellow cells are given. Change one in the key, and the rest follows.</source>
   <translation>黄色单元格是已知量。在答案中改动其中一个，其余会随之变化。</translation>
  </message>
  <message>
   <source>The start</source>
   <translation>初值</translation>
  </message>
  <message>
   <source>{name} cannot be written: it is read-only, or open in another program.</source>
   <translation>无法写入 {name}：文件为只读，或已在其他程序中打开。</translation>
  </message>
  <message>
   <source>{name} cannot be written: the disk is full.</source>
   <translation>无法写入 {name}：磁盘已满。</translation>
  </message>
  <message>
   <source>{name} cannot be written: {cause}.</source>
   <translation>无法写入 {name}：{cause}。</translation>
  </message>
  <message>
   <source>The name {name} must end in one of: {endings}.</source>
   <translation>文件名 {name} 必须以下列之一结尾：{endings}。</translation>
  </message>
  <message>
   <source>Fit</source>
   <translation>拟合</translation>
  </message>
  <message>
   <source>Fit this column</source>
   <translation>拟合此列</translation>
  </message>
  <message>
   <source>Adjuster</source>
   <translation>协变量</translation>
  </message>
  <message>
   <source>Adjust for it: the groups' means move with it</source>
   <translation>按它校正：各组的均值随它变化</translation>
  </message>
  <message>
   <source>Error</source>
   <translation>误差</translation>
  </message>
  <message>
   <source>Error of a column</source>
   <translation>某一列的误差</translation>
  </message>
  <message>
   <source>Split</source>
   <translation>拆分</translation>
  </message>
  <message>
   <source>Split by this column: a result for each of its levels</source>
   <translation>按此列拆分：每个水平各有结果</translation>
  </message>
  <message>
   <source>Controls</source>
   <translation>对照</translation>
  </message>
  <message>
   <source>Controls: a filled cell names its row's group</source>
   <translation>对照：非空单元格给出该行所属的组</translation>
  </message>
  <message>
   <source>Predictor</source>
   <translation>预测变量</translation>
  </message>
  <message>
   <source>Predicts membership: odds ratios, and shares along it</source>
   <translation>预测所属组：优势比，以及占比随它的变化</translation>
  </message>
  <message>
   <source>Outcome</source>
   <translation>结局</translation>
  </message>
  <message>
   <source>Outcome: compare the groups on it</source>
   <translation>结局：在此列上比较各组</translation>
  </message>
  <message>
   <source>Subject</source>
   <translation>个体</translation>
  </message>
  <message>
   <source>Subject: rows with the same value belong together</source>
   <translation>个体：取值相同的行属于同一个体</translation>
  </message>
  <message>
   <source>Time</source>
   <translation>时间</translation>
  </message>
  <message>
   <source>Time: each subject has a course over it</source>
   <translation>时间：每个个体随它有一条轨迹</translation>
  </message>
  <message>
   <source>Exposure</source>
   <translation>暴露量</translation>
  </message>
  <message>
   <source>Exposure: the time or area in which events were counted</source>
   <translation>暴露量：计数所覆盖的时间或面积</translation>
  </message>
  <message>
   <source>Known</source>
   <translation>已知</translation>
  </message>
  <message>
   <source>Known groups, to compare with</source>
   <translation>已知分组，用于对照</translation>
  </message>
  <message>
   <source>Counts</source>
   <translation>频数</translation>
  </message>
  <message>
   <source>Counts: how often each row occurred</source>
   <translation>频数：每行出现的次数</translation>
  </message>
  <message>
   <source>Weights</source>
   <translation>权数</translation>
  </message>
  <message>
   <source>Weights: shares or percentages, which need not be whole</source>
   <translation>权数：比例或百分比，不必是整数</translation>
  </message>
  <message>
   <source>Name</source>
   <translation>名称</translation>
  </message>
  <message>
   <source>The name of each row</source>
   <translation>每行的名称</translation>
  </message>
  <message>
   <source>Ignore</source>
   <translation>忽略</translation>
  </message>
  <message>
   <source>Ignore this column</source>
   <translation>忽略此列</translation>
  </message>
  <message>
   <source>Measurement</source>
   <translation>测量值</translation>
  </message>
  <message>
   <source>Answer: its numbers stand for categories</source>
   <translation>作答：数字代表类别</translation>
  </message>
  <message>
   <source>Identifier or counter</source>
   <translation>编号或计数器</translation>
  </message>
  <message>
   <source>Date or time of day</source>
   <translation>日期或时刻</translation>
  </message>
  <message>
   <source>Position</source>
   <translation>位置</translation>
  </message>
  <message>
   <source>Error of another column</source>
   <translation>另一列的误差</translation>
  </message>
  <message>
   <source>As recorded</source>
   <translation>原始值</translation>
  </message>
  <message>
   <source>Log: for values above 0 that span decades</source>
   <translation>对数：适合跨越几个数量级的正值</translation>
  </message>
  <message>
   <source>Power: fitted with the groups, to take out skew</source>
   <translation>幂：与各组一起拟合，以消除偏斜</translation>
  </message>
  <message>
   <source>asinh: like a log, for values that go below 0</source>
   <translation>asinh：类似对数，适合含负值的数据</translation>
  </message>
  <message>
   <source>Lower limit…</source>
   <translation>下限…</translation>
  </message>
  <message>
   <source>A value at or below this is only known to be so:</source>
   <translation>小于或等于此数的值，只知其不高于此数：</translation>
  </message>
  <message>
   <source>Upper limit…</source>
   <translation>上限…</translation>
  </message>
  <message>
   <source>A value at or above this is only known to be so:</source>
   <translation>大于或等于此数的值，只知其不低于此数：</translation>
  </message>
  <message>
   <source>Code for missing…</source>
   <translation>缺失值代码…</translation>
  </message>
  <message>
   <source>This value means that nothing was measured:</source>
   <translation>这个值表示没有测量：</translation>
  </message>
  <message>
   <source>Value to set apart…</source>
   <translation>单列成组的值…</translation>
  </message>
  <message>
   <source>Rows with this value are a group of their own:</source>
   <translation>取这个值的行自成一组：</translation>
  </message>
  <message>
   <source>Filtered</source>
   <translation>已筛选</translation>
  </message>
  <message>
   <source>More</source>
   <translation>更多</translation>
  </message>
  <message>
   <source>Kind: {kind}</source>
   <translation>类型：{kind}</translation>
  </message>
  <message>
   <source>Scale</source>
   <translation>尺度</translation>
  </message>
  <message>
   <source>Scale of every ticked column</source>
   <translation>所有勾选列的尺度</translation>
  </message>
  <message>
   <source>Special values</source>
   <translation>特殊值</translation>
  </message>
  <message>
   <source>Filter…</source>
   <translation>筛选…</translation>
  </message>
  <message>
   <source>Categories: all {count} columns with these answers</source>
   <translation>分类变量：作答相同的全部 {count} 列</translation>
  </message>
  <message>
   <source>Because {reason}</source>
   <translation>依据：{reason}</translation>
  </message>
  <message>
   <source>Words…</source>
   <translation>文字…</translation>
  </message>
  <message>
   <source>Steps of a dilution series</source>
   <translation>倍比稀释的各级</translation>
  </message>
  <message>
   <source>Take every number as it is</source>
   <translation>所有数都按原样读取</translation>
  </message>
  <message>
   <source>Drawing the figures</source>
   <translation>正在绘图</translation>
  </message>
  <message>
   <source>{name} is the source of the data, and is never overwritten. Give another name.</source>
   <translation>{name} 是数据的来源，不会被覆盖。请另取一个文件名。</translation>
  </message>
  <message>
   <source>Saved {name}</source>
   <translation>已保存 {name}</translation>
  </message>
  <message>
   <source>Export a figure</source>
   <translation>导出图形</translation>
  </message>
  <message>
   <source>figure</source>
   <translation>图形</translation>
  </message>
  <message>
   <source>Export the tables</source>
   <translation>导出表格</translation>
  </message>
  <message>
   <source>Copied to the clipboard</source>
   <translation>已复制到剪贴板</translation>
  </message>
  <message>
   <source>Export the labels</source>
   <translation>导出标签</translation>
  </message>
  <message>
   <source>labels</source>
   <translation>标签</translation>
  </message>
  <message>
   <source>subjects</source>
   <translation>个体</translation>
  </message>
  <message>
   <source>The table is too large for the clipboard. Export the labels to a file.</source>
   <translation>表格太大，无法放入剪贴板。请把标签导出为文件。</translation>
  </message>
  <message>
   <source>Export an animation</source>
   <translation>导出动画</translation>
  </message>
  <message>
   <source>animation</source>
   <translation>动画</translation>
  </message>
  <message>
   <source>Export a report</source>
   <translation>导出报告</translation>
  </message>
  <message>
   <source>report</source>
   <translation>报告</translation>
  </message>
  <message>
   <source>Export an exercise</source>
   <translation>导出习题</translation>
  </message>
  <message>
   <source>exercise</source>
   <translation>习题</translation>
  </message>
  <message>
   <source>Save the model</source>
   <translation>保存模型</translation>
  </message>
  <message>
   <source>model</source>
   <translation>模型</translation>
  </message>
  <message>
   <source>Choose the model</source>
   <translation>选择模型</translation>
  </message>
  <message>
   <source>Saved model</source>
   <translation>已保存的模型</translation>
  </message>
  <message>
   <source>Split this group</source>
   <translation>拆分这一组</translation>
  </message>
  <message>
   <source>Remove the component</source>
   <translation>删除该分量</translation>
  </message>
  <message>
   <source>Rename the group</source>
   <translation>重命名该组</translation>
  </message>
  <message>
   <source>Rename…</source>
   <translation>重命名…</translation>
  </message>
  <message>
   <source>Colour…</source>
   <translation>颜色…</translation>
  </message>
  <message>
   <source>Move up</source>
   <translation>上移</translation>
  </message>
  <message>
   <source>Move down</source>
   <translation>下移</translation>
  </message>
  <message>
   <source>Join the selected groups</source>
   <translation>合并所选的组</translation>
  </message>
  <message>
   <source>Join with</source>
   <translation>合并到</translation>
  </message>
  <message>
   <source>Undo its joins</source>
   <translation>取消合并</translation>
  </message>
  <message>
   <source>Hold its share</source>
   <translation>固定其占比</translation>
  </message>
  <message>
   <source>Hold its mean</source>
   <translation>固定其均值</translation>
  </message>
  <message>
   <source>Hold its SD</source>
   <translation>固定其标准差</translation>
  </message>
  <message>
   <source>Hold the tails</source>
   <translation>固定尾部</translation>
  </message>
  <message>
   <source>Hold the background's share</source>
   <translation>固定背景的占比</translation>
  </message>
  <message>
   <source>Hold the scales</source>
   <translation>固定尺度</translation>
  </message>
  <message>
   <source>Pan</source>
   <translation>平移</translation>
  </message>
  <message>
   <source>Drag the background</source>
   <translation>拖动背景</translation>
  </message>
  <message>
   <source>Zoom</source>
   <translation>缩放</translation>
  </message>
  <message>
   <source>Turn the wheel</source>
   <translation>滚动滚轮</translation>
  </message>
  <message>
   <source>Select rows</source>
   <translation>选择行</translation>
  </message>
  <message>
   <source>Shift and drag</source>
   <translation>按住 Shift 拖动</translation>
  </message>
  <message>
   <source>Add a component</source>
   <translation>添加分量</translation>
  </message>
  <message>
   <source>Double-click</source>
   <translation>双击</translation>
  </message>
  <message>
   <source>Keyboard</source>
   <translation>键盘</translation>
  </message>
  <message>
   <source>Mouse</source>
   <translation>鼠标</translation>
  </message>
  <message>
   <source>Keyboard shortcuts</source>
   <translation>键盘快捷键</translation>
  </message>
  <message>
   <source>About GMM Studio</source>
   <translation>关于 GMM Studio</translation>
  </message>
  <message>
   <source>Export</source>
   <translation>导出</translation>
  </message>
  <message>
   <source>&amp;File</source>
   <translation>文件(&amp;F)</translation>
  </message>
  <message>
   <source>&amp;Edit</source>
   <translation>编辑(&amp;E)</translation>
  </message>
  <message>
   <source>F&amp;it</source>
   <translation>拟合(&amp;I)</translation>
  </message>
  <message>
   <source>&amp;View</source>
   <translation>视图(&amp;V)</translation>
  </message>
  <message>
   <source>&amp;Learn</source>
   <translation>学习(&amp;L)</translation>
  </message>
  <message>
   <source>&amp;Help</source>
   <translation>帮助(&amp;H)</translation>
  </message>
  <message>
   <source>Open…</source>
   <translation>打开…</translation>
  </message>
  <message>
   <source>Open recent</source>
   <translation>最近打开</translation>
  </message>
  <message>
   <source>Samples</source>
   <translation>示例</translation>
  </message>
  <message>
   <source>Make data</source>
   <translation>制作数据</translation>
  </message>
  <message>
   <source>Paint on a blank canvas</source>
   <translation>在空白画布上绘制</translation>
  </message>
  <message>
   <source>Generate from a mixture…</source>
   <translation>由混合模型生成…</translation>
  </message>
  <message>
   <source>Reload, and repeat the analysis</source>
   <translation>重新载入并重复分析</translation>
  </message>
  <message>
   <source>Repeat on another table…</source>
   <translation>在另一个表格上重复…</translation>
  </message>
  <message>
   <source>Save project</source>
   <translation>保存项目</translation>
  </message>
  <message>
   <source>Save project as…</source>
   <translation>项目另存为…</translation>
  </message>
  <message>
   <source>Label this table with a saved model…</source>
   <translation>用已保存的模型标注此表…</translation>
  </message>
  <message>
   <source>Quit</source>
   <translation>退出</translation>
  </message>
  <message>
   <source>Labels…</source>
   <translation>标签…</translation>
  </message>
  <message>
   <source>Labels, one line for each subject…</source>
   <translation>标签（每个个体一行）…</translation>
  </message>
  <message>
   <source>Figure…</source>
   <translation>图形…</translation>
  </message>
  <message>
   <source>Report…</source>
   <translation>报告…</translation>
  </message>
  <message>
   <source>Exercise…</source>
   <translation>习题…</translation>
  </message>
  <message>
   <source>Animation…</source>
   <translation>动画…</translation>
  </message>
  <message>
   <source>Model…</source>
   <translation>模型…</translation>
  </message>
  <message>
   <source>Copy the plot</source>
   <translation>复制图形</translation>
  </message>
  <message>
   <source>Copy the labels</source>
   <translation>复制标签</translation>
  </message>
  <message>
   <source>Undo</source>
   <translation>撤销</translation>
  </message>
  <message>
   <source>Redo</source>
   <translation>重做</translation>
  </message>
  <message>
   <source>Paste a table</source>
   <translation>粘贴表格</translation>
  </message>
  <message>
   <source>Stack the ticked columns</source>
   <translation>堆叠勾选的列</translation>
  </message>
  <message>
   <source>Leave out the selected rows</source>
   <translation>排除选中的行</translation>
  </message>
  <message>
   <source>Bring rows back</source>
   <translation>恢复已排除的行</translation>
  </message>
  <message>
   <source>Select no rows</source>
   <translation>取消选择</translation>
  </message>
  <message>
   <source>Stop</source>
   <translation>停止</translation>
  </message>
  <message>
   <source>Find the groups</source>
   <translation>找出各组</translation>
  </message>
  <message>
   <source>Play or pause</source>
   <translation>播放或暂停</translation>
  </message>
  <message>
   <source>Step forward</source>
   <translation>前进一步</translation>
  </message>
  <message>
   <source>Step back</source>
   <translation>后退一步</translation>
  </message>
  <message>
   <source>First step</source>
   <translation>第一步</translation>
  </message>
  <message>
   <source>Last step</source>
   <translation>最后一步</translation>
  </message>
  <message>
   <source>Overlay K-Means</source>
   <translation>叠加 K-Means</translation>
  </message>
  <message>
   <source>EM beside K-Means</source>
   <translation>EM 与 K-Means 对照</translation>
  </message>
  <message>
   <source>Half-steps</source>
   <translation>半步</translation>
  </message>
  <message>
   <source>Layers</source>
   <translation>图层</translation>
  </message>
  <message>
   <source>Zoom in</source>
   <translation>放大</translation>
  </message>
  <message>
   <source>Zoom out</source>
   <translation>缩小</translation>
  </message>
  <message>
   <source>Reset the view</source>
   <translation>重置视图</translation>
  </message>
  <message>
   <source>Follow the system</source>
   <translation>跟随系统</translation>
  </message>
  <message>
   <source>Theme</source>
   <translation>主题</translation>
  </message>
  <message>
   <source>Light</source>
   <translation>浅色</translation>
  </message>
  <message>
   <source>Dark</source>
   <translation>深色</translation>
  </message>
  <message>
   <source>Language</source>
   <translation>语言</translation>
  </message>
  <message>
   <source>Presentation mode</source>
   <translation>演示模式</translation>
  </message>
  <message>
   <source>Reset the layout and preferences</source>
   <translation>重置布局和偏好设置</translation>
  </message>
  <message>
   <source>Where the M-step comes from</source>
   <translation>M 步的由来</translation>
  </message>
  <message>
   <source>Leave the lesson</source>
   <translation>退出课程</translation>
  </message>
  <message>
   <source>Play this project's steps</source>
   <translation>播放本项目的步骤</translation>
  </message>
  <message>
   <source>Add this as a step…</source>
   <translation>把当前画面添加为步骤…</translation>
  </message>
  <message>
   <source>Edit the steps…</source>
   <translation>编辑步骤…</translation>
  </message>
  <message>
   <source>Manual</source>
   <translation>手册</translation>
  </message>
  <message>
   <source>Help on this panel</source>
   <translation>此面板的帮助</translation>
  </message>
  <message>
   <source>Open</source>
   <translation>打开</translation>
  </message>
  <message>
   <source>Tables and projects</source>
   <translation>表格和项目</translation>
  </message>
  <message>
   <source>Tables</source>
   <translation>表格</translation>
  </message>
  <message>
   <source>Preparing the data</source>
   <translation>正在准备数据</translation>
  </message>
  <message>
   <source>Only the stacked table was kept. Open or paste it again.</source>
   <translation>只保留了堆叠后的表格。请重新打开或粘贴。</translation>
  </message>
  <message>
   <source>There is nothing to paste. Copy some cells in a spreadsheet first.</source>
   <translation>没有可粘贴的内容。请先在电子表格中复制一些单元格。</translation>
  </message>
  <message>
   <source>None yet</source>
   <translation>暂无</translation>
  </message>
  <message>
   <source>{name} has been changed by another window or program.</source>
   <translation>{name} 已被另一个窗口或程序修改。</translation>
  </message>
  <message>
   <source>Replacing it would lose those changes.</source>
   <translation>替换它会丢失那些修改。</translation>
  </message>
  <message>
   <source>Save under another name…</source>
   <translation>另存为其他名称…</translation>
  </message>
  <message>
   <source>Replace it</source>
   <translation>替换</translation>
  </message>
  <message>
   <source>Save the project</source>
   <translation>保存项目</translation>
  </message>
  <message>
   <source>Save</source>
   <translation>保存</translation>
  </message>
  <message>
   <source>Discard</source>
   <translation>放弃</translation>
  </message>
  <message>
   <source>Discard all {count}</source>
   <translation>全部放弃（{count} 项）</translation>
  </message>
  <message>
   <source>A project keeps the data, the settings and the runs.</source>
   <translation>项目会保存数据、设置和各次运行。</translation>
  </message>
  <message>
   <source>It was set aside when another table was opened.</source>
   <translation>打开另一张表时，它被暂时搁置。</translation>
  </message>
  <message>
   <source>Not saved: {names}.</source>
   <translation>尚未保存：{names}。</translation>
  </message>
  <message>
   <source>Save the work on “{name}”?</source>
   <translation>要保存对“{name}”所做的工作吗？</translation>
  </message>
  <message>
   <source>The window can open only on the main thread of a program with widgets.</source>
   <translation>窗口只能在带有控件的程序的主线程中打开。</translation>
  </message>
  <message>
   <source>Copy the tables and words, to paste into a word processor or a spreadsheet</source>
   <translation>复制表格和文字，以粘贴到文字处理软件或电子表格中</translation>
  </message>
  <message>
   <source>Copy</source>
   <translation>复制</translation>
  </message>
  <message>
   <source>Tables…</source>
   <translation>表格…</translation>
  </message>
  <message>
   <source>Save this card's tables or its figure</source>
   <translation>保存此卡片的表格或图</translation>
  </message>
  <message>
   <source>Refit 500 resamples of the rows, to see how far each number could be off</source>
   <translation>对 500 次重抽样分别拟合，看每个数可能偏差多少</translation>
  </message>
  <message>
   <source>Bootstrap the intervals</source>
   <translation>用自助法求区间</translation>
  </message>
  <message>
   <source>They take a while for a model with this many parameters</source>
   <translation>模型参数较多，需要一些时间</translation>
  </message>
  <message>
   <source>Add standard errors</source>
   <translation>添加标准误</translation>
  </message>
  <message>
   <source>Chart</source>
   <translation>图表</translation>
  </message>
  <message>
   <source>The group whose share is charted</source>
   <translation>图中显示哪一组的占比</translation>
  </message>
  <message>
   <source>Chart of group {name}</source>
   <translation>第 {name} 组的图</translation>
  </message>
  <message>
   <source>Chart of all groups</source>
   <translation>所有组的图</translation>
  </message>
  <message>
   <source>Reference group</source>
   <translation>参照组</translation>
  </message>
  <message>
   <source>The group that the odds are against</source>
   <translation>计算优势时所对照的组</translation>
  </message>
  <message>
   <source>Grey zone: under {certainty:.0%} sure</source>
   <translation>灰区：把握低于 {certainty:.0%}</translation>
  </message>
  <message>
   <source>Values are in the grey zone where no group is this sure</source>
   <translation>没有任何一组达到此把握的取值属于灰区</translation>
  </message>
  <message>
   <source>Grey zone</source>
   <translation>灰区</translation>
  </message>
  <message>
   <source>Find</source>
   <translation>查找</translation>
  </message>
  <message>
   <source>Fit many models and compare them</source>
   <translation>拟合多个模型并加以比较</translation>
  </message>
  <message>
   <source>Add p-values</source>
   <translation>添加 p 值</translation>
  </message>
  <message>
   <source>The bootstrap test of each model in the table against one component fewer. It can take minutes.</source>
   <translation>用自助法检验表中每个模型是否优于少一个分量的模型。可能需要几分钟。</translation>
  </message>
  <message>
   <source>BIC charges for each parameter. ICL also charges for overlap. AIC charges least.</source>
   <translation>BIC 对每个参数施加惩罚。ICL 还惩罚组间重叠。AIC 的惩罚最轻。</translation>
  </message>
  <message>
   <source>Criterion</source>
   <translation>准则</translation>
  </message>
  <message>
   <source>Shape</source>
   <translation>形状</translation>
  </message>
  <message>
   <source>Which models the chart and the table show</source>
   <translation>图和表中显示哪些模型</translation>
  </message>
  <message>
   <source>Models</source>
   <translation>模型</translation>
  </message>
  <message>
   <source>Every model, best first. Choose one to see it, or click its point.</source>
   <translation>所有模型，最优者在前。选择一个，或单击图中的点，即可查看。</translation>
  </message>
  <message>
   <source>The best tried at each K</source>
   <translation>各 K 下尝试过的最佳模型</translation>
  </message>
  <message>
   <source>Suggest names</source>
   <translation>建议名称</translation>
  </message>
  <message>
   <source>Name each group by the columns in which it stands out</source>
   <translation>按各组最突出的列为其命名</translation>
  </message>
  <message>
   <source>Columns</source>
   <translation>列</translation>
  </message>
  <message>
   <source>Which columns to show</source>
   <translation>要显示的列</translation>
  </message>
  <message>
   <source>Count the groups against the values of another column</source>
   <translation>按另一列的取值统计各组的行数</translation>
  </message>
  <message>
   <source>Cross with</source>
   <translation>交叉列</translation>
  </message>
  <message>
   <source>Choose a column</source>
   <translation>选择一列</translation>
  </message>
  <message>
   <source>No threshold</source>
   <translation>不设阈值</translation>
  </message>
  <message>
   <source>A value</source>
   <translation>一个数值</translation>
  </message>
  <message>
   <source>The lowest group's mean plus</source>
   <translation>最低一组的均值加</translation>
  </message>
  <message>
   <source>SD</source>
   <translation>标准差</translation>
  </message>
  <message>
   <source>A specificity of</source>
   <translation>特异度为</translation>
  </message>
  <message>
   <source>Type a name for this group</source>
   <translation>为此组输入名称</translation>
  </message>
  <message>
   <source>Name group {number}</source>
   <translation>为组 {number} 命名</translation>
  </message>
  <message>
   <source>Threshold</source>
   <translation>阈值</translation>
  </message>
  <message>
   <source>How the threshold is set</source>
   <translation>阈值的设定方式</translation>
  </message>
  <message>
   <source>A value is for this column alone. A rule is for every column.</source>
   <translation>数值只用于此列，规则用于每一列。</translation>
  </message>
  <message>
   <source>Column</source>
   <translation>列</translation>
  </message>
  <message>
   <source>A specificity must be above 0% and below 100%.</source>
   <translation>特异度必须高于 0% 且低于 100%。</translation>
  </message>
  <message>
   <source>Compare on</source>
   <translation>比较的列</translation>
  </message>
  <message>
   <source>Columns that were not fitted</source>
   <translation>未参与拟合的列</translation>
  </message>
  <message>
   <source>Comma-separated text</source>
   <translation>逗号分隔的文本</translation>
  </message>
  <message>
   <source>Tab-separated text</source>
   <translation>制表符分隔的文本</translation>
  </message>
  <message>
   <source>Excel workbook</source>
   <translation>Excel 工作簿</translation>
  </message>
  <message>
   <source>Word document</source>
   <translation>Word 文档</translation>
  </message>
  <message>
   <source>Parquet table</source>
   <translation>Parquet 表格</translation>
  </message>
  <message>
   <source>PNG picture</source>
   <translation>PNG 图片</translation>
  </message>
  <message>
   <source>SVG drawing</source>
   <translation>SVG 矢量图</translation>
  </message>
  <message>
   <source>PDF document</source>
   <translation>PDF 文档</translation>
  </message>
  <message>
   <source>TIFF picture</source>
   <translation>TIFF 图片</translation>
  </message>
  <message>
   <source>GIF animation</source>
   <translation>GIF 动画</translation>
  </message>
  <message>
   <source>MP4 video</source>
   <translation>MP4 视频</translation>
  </message>
  <message>
   <source>Web page</source>
   <translation>网页</translation>
  </message>
  <message>
   <source>GMM Studio project</source>
   <translation>GMM Studio 项目</translation>
  </message>
  <message>
   <source>Cancel</source>
   <translation>取消</translation>
  </message>
  <message>
   <source>Close</source>
   <translation>关闭</translation>
  </message>
  <message>
   <source>All files</source>
   <translation>所有文件</translation>
  </message>
  <message>
   <source>{name} already exists. Replace it?</source>
   <translation>{name} 已存在。要替换吗？</translation>
  </message>
  <message>
   <source>Greyscale</source>
   <translation>灰度</translation>
  </message>
  <message>
   <source>Tell the groups apart by shape and dash, for print</source>
   <translation>用形状和线型区分各组，便于印刷</translation>
  </message>
  <message>
   <source>Caption</source>
   <translation>图注</translation>
  </message>
  <message>
   <source>The note under the figure</source>
   <translation>图形下方的说明</translation>
  </message>
  <message>
   <source>Counts, not density</source>
   <translation>显示计数而非密度</translation>
  </message>
  <message>
   <source>What the histogram's axis reads in</source>
   <translation>直方图纵轴的单位</translation>
  </message>
  <message>
   <source>The axis' label</source>
   <translation>坐标轴标签</translation>
  </message>
  <message>
   <source>The axis' limit, in the units of its ticks. It applies to every figure that has this axis.</source>
   <translation>坐标轴的界限，单位与刻度相同。适用于所有含此坐标轴的图。</translation>
  </message>
  <message>
   <source>From</source>
   <translation>从</translation>
  </message>
  <message>
   <source>To</source>
   <translation>到</translation>
  </message>
  <message>
   <source>An axis must run from a lower value to a higher one.</source>
   <translation>坐标轴必须从较小值到较大值。</translation>
  </message>
  <message>
   <source>On this scale the limits must be above 0.</source>
   <translation>在此尺度上，界限必须大于 0。</translation>
  </message>
  <message>
   <source>Your own</source>
   <translation>自定义</translation>
  </message>
  <message>
   <source>Made for</source>
   <translation>用途</translation>
  </message>
  <message>
   <source>Sets the size, the type and the lines</source>
   <translation>设定尺寸、字号和线条</translation>
  </message>
  <message>
   <source>mm</source>
   <translation>毫米</translation>
  </message>
  <message>
   <source>inches</source>
   <translation>英寸</translation>
  </message>
  <message>
   <source>Unit</source>
   <translation>单位</translation>
  </message>
  <message>
   <source>The unit of the size</source>
   <translation>尺寸的单位</translation>
  </message>
  <message>
   <source>Width</source>
   <translation>宽度</translation>
  </message>
  <message>
   <source>Height</source>
   <translation>高度</translation>
  </message>
  <message>
   <source>Dots per inch of a PNG or a TIFF. Journals ask for 300 or more.</source>
   <translation>PNG 或 TIFF 的每英寸点数。期刊要求 300 或以上。</translation>
  </message>
  <message>
   <source>Resolution</source>
   <translation>分辨率</translation>
  </message>
  <message>
   <source>The system's</source>
   <translation>系统字体</translation>
  </message>
  <message>
   <source>Font</source>
   <translation>字体</translation>
  </message>
  <message>
   <source>The typeface</source>
   <translation>所用字体</translation>
  </message>
  <message>
   <source>Font size</source>
   <translation>字号</translation>
  </message>
  <message>
   <source>In points, at the figure's printed size</source>
   <translation>按图形印刷尺寸计的磅数</translation>
  </message>
  <message>
   <source>Of the main curves, in points. Other lines and the dots follow.</source>
   <translation>主曲线的宽度，单位为磅。其他线条和点随之变化。</translation>
  </message>
  <message>
   <source>Line width</source>
   <translation>线宽</translation>
  </message>
  <message>
   <source>Legend</source>
   <translation>图例</translation>
  </message>
  <message>
   <source>Where the legend goes</source>
   <translation>图例的位置</translation>
  </message>
  <message>
   <source>Title</source>
   <translation>标题</translation>
  </message>
  <message>
   <source>A title above the figure</source>
   <translation>图形上方的标题</translation>
  </message>
  <message>
   <source>In the column's units; on a log, power or asinh scale, in that scale's</source>
   <translation>以该列的单位计；在对数、幂或 asinh 尺度上，以该尺度的单位计</translation>
  </message>
  <message>
   <source>Automatic</source>
   <translation>自动</translation>
  </message>
  <message>
   <source>Bin width</source>
   <translation>组距</translation>
  </message>
  <message>
   <source>Size</source>
   <translation>尺寸</translation>
  </message>
  <message>
   <source>Across</source>
   <translation>横轴</translation>
  </message>
  <message>
   <source>Up</source>
   <translation>纵轴</translation>
  </message>
  <message>
   <source>A bin width must be above 0.</source>
   <translation>组距必须大于 0。</translation>
  </message>
  <message>
   <source>Save…</source>
   <translation>保存…</translation>
  </message>
  <message>
   <source>Figure</source>
   <translation>图形</translation>
  </message>
  <message>
   <source>Which chart to export</source>
   <translation>要导出的图</translation>
  </message>
  <message>
   <source>Iterations</source>
   <translation>迭代</translation>
  </message>
  <message>
   <source>Up to 16 iterations, such as 0 1 2 5 20</source>
   <translation>最多 16 次迭代，例如 0 1 2 5 20</translation>
  </message>
  <message>
   <source>Choose what is drawn</source>
   <translation>选择要绘制的内容</translation>
  </message>
  <message>
   <source>Copy the figure to the clipboard</source>
   <translation>把图形复制到剪贴板</translation>
  </message>
  <message>
   <source>Filter by {name}</source>
   <translation>按 {name} 筛选</translation>
  </message>
  <message>
   <source>Filter</source>
   <translation>筛选</translation>
  </message>
  <message>
   <source>Only the ticked values</source>
   <translation>仅勾选的值</translation>
  </message>
  <message>
   <source>All but the ticked values</source>
   <translation>除勾选值以外的全部</translation>
  </message>
  <message>
   <source>Use</source>
   <translation>使用</translation>
  </message>
  <message>
   <source>Whether a tick keeps a value or drops it</source>
   <translation>勾选表示保留还是排除该值</translation>
  </message>
  <message>
   <source>Values</source>
   <translation>值</translation>
  </message>
  <message>
   <source>Tick any number of values</source>
   <translation>可勾选任意多个值</translation>
  </message>
  <message>
   <source>(empty)</source>
   <translation>（空）</translation>
  </message>
  <message>
   <source>No limit</source>
   <translation>不限</translation>
  </message>
  <message>
   <source>The ends count as inside the range</source>
   <translation>范围包含两个端点</translation>
  </message>
  <message>
   <source>No filter</source>
   <translation>不筛选</translation>
  </message>
  <message>
   <source>Use every value of this column</source>
   <translation>使用此列的所有值</translation>
  </message>
  <message>
   <source>The range of {name} must run from the lower value to the higher.</source>
   <translation>{name} 的范围必须从较小值到较大值。</translation>
  </message>
  <message>
   <source>Generate data from a mixture</source>
   <translation>由混合模型生成数据</translation>
  </message>
  <message>
   <source>Generate</source>
   <translation>生成</translation>
  </message>
  <message>
   <source>How many columns to make</source>
   <translation>要生成的列数</translation>
  </message>
  <message>
   <source>One column</source>
   <translation>单列</translation>
  </message>
  <message>
   <source>Two columns</source>
   <translation>两列</translation>
  </message>
  <message>
   <source>Groups</source>
   <translation>组数</translation>
  </message>
  <message>
   <source>How many groups to make</source>
   <translation>要生成的组数</translation>
  </message>
  <message>
   <source>Rows</source>
   <translation>行数</translation>
  </message>
  <message>
   <source>How many rows to make</source>
   <translation>要生成的行数</translation>
  </message>
  <message>
   <source>Seed</source>
   <translation>随机种子</translation>
  </message>
  <message>
   <source>The same seed gives the same table</source>
   <translation>相同的种子生成相同的表格</translation>
  </message>
  <message>
   <source>Mean of {name}</source>
   <translation>{name} 的均值</translation>
  </message>
  <message>
   <source>SD of {name}</source>
   <translation>{name} 的标准差</translation>
  </message>
  <message>
   <source>Share</source>
   <translation>占比</translation>
  </message>
  <message>
   <source>Correlation</source>
   <translation>相关系数</translation>
  </message>
  <message>
   <source>Shares are scaled to add up to 1. The true groups are drawn faintly under the fit.</source>
   <translation>占比会按比例缩放，使总和为 1。真实组以淡色画在拟合结果之下。</translation>
  </message>
  <message>
   <source>Type a number, such as 12.5.</source>
   <translation>请输入一个数，例如 12.5。</translation>
  </message>
  <message>
   <source>Shares and SDs must be above 0, and correlations between −1 and 1.</source>
   <translation>占比和标准差必须大于 0，相关系数必须在 −1 与 1 之间。</translation>
  </message>
  <message>
   <source>Quick start</source>
   <translation>快速入门</translation>
  </message>
  <message>
   <source>Opening your table</source>
   <translation>打开你的表格</translation>
  </message>
  <message>
   <source>Codes, limits and titres</source>
   <translation>代码、界限与滴度</translation>
  </message>
  <message>
   <source>Fitting and watching</source>
   <translation>拟合与观察</translation>
  </message>
  <message>
   <source>Finding the groups</source>
   <translation>找出各组</translation>
  </message>
  <message>
   <source>Sites, months and markers</source>
   <translation>地点、月份与标记</translation>
  </message>
  <message>
   <source>Other roles of a column</source>
   <translation>列的其他角色</translation>
  </message>
  <message>
   <source>Recipes</source>
   <translation>操作示例</translation>
  </message>
  <message>
   <source>Results, figures and reports</source>
   <translation>结果、图形和报告</translation>
  </message>
  <message>
   <source>Seeing how EM works</source>
   <translation>看懂 EM</translation>
  </message>
  <message>
   <source>The method</source>
   <translation>方法</translation>
  </message>
  <message>
   <source>How often it is right</source>
   <translation>正确率</translation>
  </message>
  <message>
   <source>Files, columns and labels</source>
   <translation>文件、列与标签</translation>
  </message>
  <message>
   <source>Warnings</source>
   <translation>警告</translation>
  </message>
  <message>
   <source>Changes</source>
   <translation>更新说明</translation>
  </message>
  <message>
   <source>The command line</source>
   <translation>命令行</translation>
  </message>
  <message>
   <source>From Python</source>
   <translation>在 Python 中使用</translation>
  </message>
  <message>
   <source>Saved files</source>
   <translation>保存的文件</translation>
  </message>
  <message>
   <source>Speed</source>
   <translation>速度</translation>
  </message>
  <message>
   <source>For developers</source>
   <translation>开发者指南</translation>
  </message>
  <message>
   <source>GMM Studio manual</source>
   <translation>GMM Studio 手册</translation>
  </message>
  <message>
   <source>Contents</source>
   <translation>目录</translation>
  </message>
  <message>
   <source>How to</source>
   <translation>操作指南</translation>
  </message>
  <message>
   <source>Reference</source>
   <translation>参考</translation>
  </message>
  <message>
   <source>Watch EM fit a Gaussian mixture to your own table. Free software under the MIT licence.</source>
   <translation>观察期望最大化（EM）算法如何用高斯混合模型拟合你的表格。本程序是采用 MIT 许可证的自由软件。</translation>
  </message>
  <message>
   <source>Built with</source>
   <translation>所用组件</translation>
  </message>
  <message>
   <source>Something went wrong</source>
   <translation>出错了</translation>
  </message>
  <message>
   <source>GMM Studio met an error that it did not expect. Your work is still open. The details are also in {log}.</source>
   <translation>GMM Studio 遇到了意外错误。你的工作仍然打开着。详细信息也已写入 {log}。</translation>
  </message>
  <message>
   <source>Details</source>
   <translation>详细信息</translation>
  </message>
  <message>
   <source>Copy the details</source>
   <translation>复制详细信息</translation>
  </message>
  <message>
   <source>From iteration</source>
   <translation>起始迭代</translation>
  </message>
  <message>
   <source>The first frame</source>
   <translation>第一帧</translation>
  </message>
  <message>
   <source>To iteration</source>
   <translation>结束迭代</translation>
  </message>
  <message>
   <source>The last frame</source>
   <translation>最后一帧</translation>
  </message>
  <message>
   <source>In pixels</source>
   <translation>以像素计</translation>
  </message>
  <message>
   <source>Preview</source>
   <translation>预览</translation>
  </message>
  <message>
   <source>How many to work through</source>
   <translation>要演算多少次</translation>
  </message>
  <message>
   <source>Variants</source>
   <translation>变体数</translation>
  </message>
  <message>
   <source>Each has slightly different values</source>
   <translation>每个变体的数值略有不同</translation>
  </message>
  <message>
   <source>The file holds the exercise, and then its key. A workbook's key has live formulas.</source>
   <translation>文件中先是习题，后是答案。工作簿的答案带有可重算的公式。</translation>
  </message>
  <message>
   <source>The whole sheet</source>
   <translation>整个工作表</translation>
  </message>
  <message>
   <source>How to read the table</source>
   <translation>表格的读取方式</translation>
  </message>
  <message>
   <source>Sheet</source>
   <translation>工作表</translation>
  </message>
  <message>
   <source>The sheet that holds the data</source>
   <translation>存放数据的工作表</translation>
  </message>
  <message>
   <source>Table</source>
   <translation>表格</translation>
  </message>
  <message>
   <source>Which of the sheet's tables to read</source>
   <translation>读取工作表中的哪个表格</translation>
  </message>
  <message>
   <source>Encoding</source>
   <translation>编码</translation>
  </message>
  <message>
   <source>Change this if letters look wrong</source>
   <translation>如果出现乱码，请更改此项</translation>
  </message>
  <message>
   <source>Separator</source>
   <translation>分隔符</translation>
  </message>
  <message>
   <source>What stands between the cells</source>
   <translation>单元格之间的符号</translation>
  </message>
  <message>
   <source>Point: 1,234.5</source>
   <translation>点：1,234.5</translation>
  </message>
  <message>
   <source>Comma: 1.234,5</source>
   <translation>逗号：1.234,5</translation>
  </message>
  <message>
   <source>Decimal mark</source>
   <translation>小数点符号</translation>
  </message>
  <message>
   <source>What stands before the fraction</source>
   <translation>小数部分之前的符号</translation>
  </message>
  <message>
   <source>Header row</source>
   <translation>表头行</translation>
  </message>
  <message>
   <source>The row with the columns' names; 0 if there is none</source>
   <translation>列名所在的行；没有表头则为 0</translation>
  </message>
  <message>
   <source>Compensate</source>
   <translation>荧光补偿</translation>
  </message>
  <message>
   <source>Apply the file's own spillover matrix</source>
   <translation>应用文件自带的溢出矩阵</translation>
  </message>
  <message>
   <source>The whole sheet. Click a table to read it.</source>
   <translation>整个工作表。点击一个表格即可读取。</translation>
  </message>
  <message>
   <source>As it is read</source>
   <translation>读取结果</translation>
  </message>
  <message>
   <source>{name} has no column of numbers.</source>
   <translation>{name} 中没有数值列。</translation>
  </message>
  <message>
   <source>Ask for no guess</source>
   <translation>不要求猜测</translation>
  </message>
  <message>
   <source>Ask where the means will go</source>
   <translation>让学生猜均值会移到哪里</translation>
  </message>
  <message>
   <source>Ask for the marked row's responsibility</source>
   <translation>让学生猜所标记行的响应度</translation>
  </message>
  <message>
   <source>Ask where K-Means will cut</source>
   <translation>让学生猜 K-Means 会从哪里切开</translation>
  </message>
  <message>
   <source>This project's steps</source>
   <translation>本项目的步骤</translation>
  </message>
  <message>
   <source>Keep</source>
   <translation>保留</translation>
  </message>
  <message>
   <source>Steps</source>
   <translation>步骤</translation>
  </message>
  <message>
   <source>A student sees them in this order</source>
   <translation>学生按此顺序看到它们</translation>
  </message>
  <message>
   <source>What the student is to notice</source>
   <translation>要让学生注意什么</translation>
  </message>
  <message>
   <source>Show this step sooner</source>
   <translation>提前显示此步骤</translation>
  </message>
  <message>
   <source>Remove</source>
   <translation>删除</translation>
  </message>
  <message>
   <source>Remove this step</source>
   <translation>删除此步骤</translation>
  </message>
  <message>
   <source>Each step keeps the run, the view and the playhead. Save the project to hand them on.</source>
   <translation>每个步骤保存当时的运行、视图和播放位置。保存项目即可交给他人。</translation>
  </message>
  <message>
   <source>Guess</source>
   <translation>猜测</translation>
  </message>
  <message>
   <source>The student guesses, and then steps on to see</source>
   <translation>学生先猜，再前进一步看结果</translation>
  </message>
  <message>
   <source>Add other tables' steps</source>
   <translation>加入其他表格的步骤</translation>
  </message>
  <message>
   <source>Begin with the steps of the tables that were open before. The project will then hold those tables too.</source>
   <translation>先放入之前打开的表格的步骤。项目将同时包含那些表格。</translation>
  </message>
  <message>
   <source>Nothing was measured</source>
   <translation>未测量</translation>
  </message>
  <message>
   <source>Below the lower limit</source>
   <translation>低于下限</translation>
  </message>
  <message>
   <source>Above the upper limit</source>
   <translation>高于上限</translation>
  </message>
  <message>
   <source>Lower limit</source>
   <translation>下限</translation>
  </message>
  <message>
   <source>Upper limit</source>
   <translation>上限</translation>
  </message>
  <message>
   <source>Words in {name}</source>
   <translation>{name} 中的文字</translation>
  </message>
  <message>
   <source>What this word means</source>
   <translation>这个词的含义</translation>
  </message>
  <message>
   <source>The end of the range that the instrument can measure</source>
   <translation>仪器可测范围的端点</translation>
  </message>
  <message>
   <source>A value past a limit still counts in the groups' shares.</source>
   <translation>超出界限的值仍计入各组的占比。</translation>
  </message>
  <message>
   <source>{kind}, {count:,} missing</source>
   <translation>{kind}，缺失 {count:,}</translation>
  </message>
  <message>
   <source>{name}: {text}</source>
   <translation>{name}：{text}</translation>
  </message>
  <message>
   <source>{share:.0%} of its variance lies between the groups</source>
   <translation>其方差的 {share:.0%} 来自组间差异</translation>
  </message>
  <message>
   <source>Click for its role, scale and filter</source>
   <translation>点击以设置角色、尺度和筛选</translation>
  </message>
  <message>
   <source>separates {share:.0%}</source>
   <translation>区分度 {share:.0%}</translation>
  </message>
  <message>
   <source>, </source>
   <translation>，</translation>
  </message>
  <message>
   <source>Columns to fit</source>
   <translation>要拟合的列</translation>
  </message>
  <message>
   <source>Tick the columns to fit</source>
   <translation>勾选要拟合的列</translation>
  </message>
  <message>
   <source>Median</source>
   <translation>中位数</translation>
  </message>
  <message>
   <source>95% in</source>
   <translation>95% 位于</translation>
  </message>
  <message>
   <source>Mean</source>
   <translation>均值</translation>
  </message>
  <message>
   <source>Group</source>
   <translation>组</translation>
  </message>
  <message>
   <source>Background</source>
   <translation>背景</translation>
  </message>
  <message>
   <source>Double-click a name to change it. Ctrl+click selects several groups, to join them.</source>
   <translation>双击名称即可修改。按住 Ctrl 单击可选中多个组，以便合并。</translation>
  </message>
  <message>
   <source>The share of the whole (mixing proportion)</source>
   <translation>占总体的比例（混合比例）</translation>
  </message>
  <message>
   <source>The centre, in the column's own units</source>
   <translation>中心，单位与该列相同</translation>
  </message>
  <message>
   <source>The values between which 95% of it lies</source>
   <translation>其 95% 所在的取值范围</translation>
  </message>
  <message>
   <source>The standard deviation</source>
   <translation>标准差</translation>
  </message>
  <message>
   <source>How many rows are labelled with it</source>
   <translation>被标为该组的行数</translation>
  </message>
  <message>
   <source>On this scale the values must be above 0.</source>
   <translation>在这种尺度下，数值必须大于 0。</translation>
  </message>
  <message>
   <source>Type two values, such as {example}.</source>
   <translation>请输入两个数值，例如 {example}。</translation>
  </message>
  <message>
   <source>Errors are 1σ</source>
   <translation>误差为 1σ</translation>
  </message>
  <message>
   <source>Errors are 2σ</source>
   <translation>误差为 2σ</translation>
  </message>
  <message>
   <source>Errors are 1σ, in percent</source>
   <translation>误差为 1σ，以百分比计</translation>
  </message>
  <message>
   <source>Errors are variances</source>
   <translation>误差为方差</translation>
  </message>
  <message>
   <source>Recent</source>
   <translation>最近打开</translation>
  </message>
  <message>
   <source>Click to open</source>
   <translation>点击打开</translation>
  </message>
  <message>
   <source>Open a table or a project. You can also drop a file here, or paste cells.</source>
   <translation>打开表格或项目。也可以把文件拖到这里，或粘贴单元格。</translation>
  </message>
  <message>
   <source>Tables to try</source>
   <translation>可供试用的表格</translation>
  </message>
  <message>
   <source>Find a column</source>
   <translation>查找列</translation>
  </message>
  <message>
   <source>Lists only the columns whose names hold this text</source>
   <translation>只列出名称中含有这些文字的列</translation>
  </message>
  <message>
   <source>All</source>
   <translation>全选</translation>
  </message>
  <message>
   <source>Fit all the listed columns of numbers</source>
   <translation>拟合列出的所有数值列</translation>
  </message>
  <message>
   <source>None</source>
   <translation>全不选</translation>
  </message>
  <message>
   <source>Fit none of the listed columns</source>
   <translation>不拟合列出的任何列</translation>
  </message>
  <message>
   <source>Levels</source>
   <translation>水平</translation>
  </message>
  <message>
   <source>The same groups suit a prevalence at several sites. Separate fits suit groups that move, like cohorts.</source>
   <translation>相同的组适合比较多个地点的阳性率。分别拟合适合会移动的组，例如同龄群。</translation>
  </message>
  <message>
   <source>One fit for all levels</source>
   <translation>各水平共用一个拟合</translation>
  </message>
  <message>
   <source>A fit for each level</source>
   <translation>每个水平单独拟合</translation>
  </message>
  <message>
   <source>Slopes</source>
   <translation>斜率</translation>
  </message>
  <message>
   <source>One slope keeps the groups parallel. A line for each is a mixture of regressions.</source>
   <translation>共用斜率时各组平行。每组各有一条直线，即混合回归模型。</translation>
  </message>
  <message>
   <source>One slope for all groups</source>
   <translation>各组共用斜率</translation>
  </message>
  <message>
   <source>A line for each group</source>
   <translation>每组一条直线</translation>
  </message>
  <message>
   <source>Shares</source>
   <translation>占比</translation>
  </message>
  <message>
   <source>A group may be commoner at some values of an adjuster. If that is ignored, the slopes are biased.</source>
   <translation>某个组可能在协变量的某些取值处更常见。若忽略这一点，斜率会有偏差。</translation>
  </message>
  <message>
   <source>Shares may move</source>
   <translation>占比可以变化</translation>
  </message>
  <message>
   <source>The same shares throughout</source>
   <translation>占比始终不变</translation>
  </message>
  <message>
   <source>Errors</source>
   <translation>误差</translation>
  </message>
  <message>
   <source>What the numbers in the column of errors are</source>
   <translation>误差列中的数字表示什么</translation>
  </message>
  <message>
   <source>Curve</source>
   <translation>曲线</translation>
  </message>
  <message>
   <source>The shape of each subject's course over time</source>
   <translation>每个个体随时间变化的形状</translation>
  </message>
  <message>
   <source>A line for each subject</source>
   <translation>每个个体一条直线</translation>
  </message>
  <message>
   <source>A parabola for each subject</source>
   <translation>每个个体一条抛物线</translation>
  </message>
  <message>
   <source>A Poisson count has no long tail, so that a tail is taken for another group</source>
   <translation>泊松计数没有长尾，因此长尾会被当作另一个组</translation>
  </message>
  <message>
   <source>Negative binomial counts</source>
   <translation>负二项计数</translation>
  </message>
  <message>
   <source>Poisson counts</source>
   <translation>泊松计数</translation>
  </message>
  <message>
   <source>Traces</source>
   <translation>轨迹图</translation>
  </message>
  <message>
   <source>Fit first, and this chart appears.</source>
   <translation>拟合之后会显示此图。</translation>
  </message>
  <message>
   <source>Click to go to that iteration</source>
   <translation>单击可跳到该次迭代</translation>
  </message>
  <message>
   <source>EM and K-Means</source>
   <translation>EM 与 K-Means</translation>
  </message>
  <message>
   <source>K-Means needs measurements, and these are only categories.</source>
   <translation>K-Means 需要测量值，而这里只有分类变量。</translation>
  </message>
  <message>
   <source>Fit with K-Means overlaid, and the two are compared here.</source>
   <translation>叠加 K-Means 后拟合，即可在此比较两者。</translation>
  </message>
  <message>
   <source>Explain</source>
   <translation>讲解</translation>
  </message>
  <message>
   <source>What to show under the timeline</source>
   <translation>时间轴下方显示的内容</translation>
  </message>
  <message>
   <source>Why?</source>
   <translation>为什么？</translation>
  </message>
  <message>
   <source>Fit first, and each step is explained here with its numbers.</source>
   <translation>拟合之后，这里会代入数字讲解每一步。</translation>
  </message>
  <message>
   <source>Density</source>
   <translation>密度</translation>
  </message>
  <message>
   <source>Probability of its answers</source>
   <translation>其作答的概率</translation>
  </message>
  <message>
   <source>Share π</source>
   <translation>占比 π</translation>
  </message>
  <message>
   <source>Product</source>
   <translation>乘积</translation>
  </message>
  <message>
   <source>Responsibility</source>
   <translation>响应度</translation>
  </message>
  <message>
   <source>K-Means distance</source>
   <translation>K-Means 距离</translation>
  </message>
  <message>
   <source>Row {row} ({cells}) goes to the background.</source>
   <translation>第 {row} 行（{cells}）归入背景。</translation>
  </message>
  <message>
   <source>Row {row} ({cells}) goes to group {name}.</source>
   <translation>第 {row} 行（{cells}）归入组 {name}。</translation>
  </message>
  <message>
   <source>Sum</source>
   <translation>总和</translation>
  </message>
  <message>
   <source>One row</source>
   <translation>单行计算</translation>
  </message>
  <message>
   <source>After a fit, click a row in the plot or the table to see its arithmetic.</source>
   <translation>拟合之后，在图或表格中单击某一行即可查看它的计算过程。</translation>
  </message>
  <message>
   <source>{score:.2f}, {count}×</source>
   <translation>{score:.2f}，{count} 次</translation>
  </message>
  <message>
   <source>Other fits</source>
   <translation>其他拟合</translation>
  </message>
  <message>
   <source>A fit from the start “Best of many” lists its rivals here.</source>
   <translation>用“多初值择优”拟合后，这里会列出其他候选结果。</translation>
  </message>
  <message>
   <source>Every start that was carried to the end, and did not collapse, reached this fit.</source>
   <translation>运行到底且未坍缩的每个初值都得到了这个拟合。</translation>
  </message>
  <message>
   <source>Each fit has its log-likelihood, and how many starts ended there. Click one to play it.</source>
   <translation>每个拟合下方是其对数似然和到达它的初值个数。单击即可播放。</translation>
  </message>
  <message>
   <source>Result</source>
   <translation>结果</translation>
  </message>
  <message>
   <source>Sort</source>
   <translation>排序</translation>
  </message>
  <message>
   <source>Each group has its own shape</source>
   <translation>每组有自己的形状</translation>
  </message>
  <message>
   <source>All are round and alike</source>
   <translation>全是同样的圆形</translation>
  </message>
  <message>
   <source>Each group has its own share</source>
   <translation>每组有自己的占比</translation>
  </message>
  <message>
   <source>All count the same</source>
   <translation>全都同等看待</translation>
  </message>
  <message>
   <source>Each row has probabilities</source>
   <translation>每行有各组的概率</translation>
  </message>
  <message>
   <source>Each row has one label</source>
   <translation>每行只有一个标签</translation>
  </message>
  <message>
   <source>The parameter on the horizontal axis</source>
   <translation>横轴上的参数</translation>
  </message>
  <message>
   <source>The parameter on the vertical axis</source>
   <translation>纵轴上的参数</translation>
  </message>
  <message>
   <source>Run EM from every part of the map, and colour each by where it ends</source>
   <translation>从图上各处运行 EM，并按终点着色</translation>
  </message>
  <message>
   <source>Tint the starts</source>
   <translation>给初值着色</translation>
  </message>
  <message>
   <source>Round and equal shapes</source>
   <translation>圆形且大小相同</translation>
  </message>
  <message>
   <source>Every group is the same circle</source>
   <translation>每组都是同样的圆</translation>
  </message>
  <message>
   <source>Equal shares</source>
   <translation>占比相等</translation>
  </message>
  <message>
   <source>All groups have the same share</source>
   <translation>所有组的占比相同</translation>
  </message>
  <message>
   <source>Soft to hard</source>
   <translation>从软到硬</translation>
  </message>
  <message>
   <source>How far the responsibilities are pushed to 0 and 1</source>
   <translation>把响应度推向 0 和 1 的程度</translation>
  </message>
  <message>
   <source>Soft</source>
   <translation>软</translation>
  </message>
  <message>
   <source>Hard</source>
   <translation>硬</translation>
  </message>
  <message>
   <source>EM</source>
   <translation>EM</translation>
  </message>
  <message>
   <source>K-Means</source>
   <translation>K-Means</translation>
  </message>
  <message>
   <source>Why EM works</source>
   <translation>EM 为何有效</translation>
  </message>
  <message>
   <source>Set the columns' roles for this question, and find the groups</source>
   <translation>按这个问题设置各列的角色，并寻找分组</translation>
  </message>
  <message>
   <source>Lessons on EM</source>
   <translation>EM 课程</translation>
  </message>
  <message>
   <source>Short lessons, on the plot itself</source>
   <translation>直接在图上进行的短课</translation>
  </message>
  <message>
   <source>Press Fit, and watch EM find the groups in these data.</source>
   <translation>点击“拟合”，看 EM 如何找出数据中的各组。</translation>
  </message>
  <message>
   <source>Back</source>
   <translation>上一步</translation>
  </message>
  <message>
   <source>The step before</source>
   <translation>回到上一步</translation>
  </message>
  <message>
   <source>Show me</source>
   <translation>演示</translation>
  </message>
  <message>
   <source>Do the task for me</source>
   <translation>替我完成这个任务</translation>
  </message>
  <message>
   <source>Next</source>
   <translation>下一步</translation>
  </message>
  <message>
   <source>The next step</source>
   <translation>进入下一步</translation>
  </message>
  <message>
   <source>Leave the lesson, and go back to your own work</source>
   <translation>退出课程，回到你自己的工作</translation>
  </message>
  <message>
   <source>Your guess</source>
   <translation>你的猜测</translation>
  </message>
  <message>
   <source>What do you expect?</source>
   <translation>你预计会怎样？</translation>
  </message>
  <message>
   <source>Next lesson</source>
   <translation>下一课</translation>
  </message>
  <message>
   <source>Finish this lesson, and begin the next</source>
   <translation>结束本课并开始下一课</translation>
  </message>
  <message>
   <source>Finish</source>
   <translation>完成</translation>
  </message>
  <message>
   <source>Drag a mean, or its square handles, to set another start.</source>
   <translation>拖动均值或其方形控制点，可设置新的初值。</translation>
  </message>
  <message>
   <source>Drag a dot on a line to set another start.</source>
   <translation>拖动直线上的圆点，可设置新的初值。</translation>
  </message>
  <message>
   <source>Drag a group's mean along the axis to set another start.</source>
   <translation>沿坐标轴拖动某组的均值，可另设初值。</translation>
  </message>
  <message>
   <source>Drag a mean on the right to set another start.</source>
   <translation>拖动右图中的均值，可另设初值。</translation>
  </message>
  <message>
   <source>Drag the edge between two answers to set another start.</source>
   <translation>拖动两个答案之间的边界，可设置新的初值。</translation>
  </message>
  <message>
   <source>Fix</source>
   <translation>修正</translation>
  </message>
  <message>
   <source>Apply this fix. Undo takes it back.</source>
   <translation>应用此修正。可以撤销。</translation>
  </message>
  <message>
   <source>Next notice</source>
   <translation>下一条提示</translation>
  </message>
  <message>
   <source>Dismiss</source>
   <translation>关闭提示</translation>
  </message>
  <message>
   <source>Drag over the plot to select rows.</source>
   <translation>在图上拖动以选择行。</translation>
  </message>
  <message>
   <source>Drag over the plot to paint points.</source>
   <translation>在图上拖动以绘制点。</translation>
  </message>
  <message>
   <source>Drag over the plot to erase points.</source>
   <translation>在图上拖动以擦除点。</translation>
  </message>
  <message>
   <source>Searching for the best place to start.</source>
   <translation>正在寻找最佳的初值。</translation>
  </message>
  <message>
   <source>Comparing models.</source>
   <translation>正在比较模型。</translation>
  </message>
  <message>
   <source>To move a group by hand, view one or two columns.</source>
   <translation>要手动移动某一组，请查看一列或两列。</translation>
  </message>
  <message>
   <source>Insert adds a component, and Delete removes one. Then press → or Space.</source>
   <translation>Insert 添加分量，Delete 删除分量。然后按 → 或空格。</translation>
  </message>
  <message>
   <source>Press Fit to refit the saved model to this table.</source>
   <translation>按“拟合”可用此表重新拟合已保存的模型。</translation>
  </message>
  <message>
   <source>EM takes turns: it works out how likely each row is to be in each group (E-step), and then refits the groups (M-step).</source>
   <translation>EM 交替进行两步：先计算每行属于各组的概率（E 步），再重新拟合各组（M 步）。</translation>
  </message>
  <message>
   <source>The settings have changed since this fit. Press Fit to use them.</source>
   <translation>本次拟合之后设置已更改。点击“拟合”以使用新设置。</translation>
  </message>
  <message>
   <source>Step through the run with ← and →. Click a panel for a single plot, with handles to drag.</source>
   <translation>用 ← 和 → 逐步查看。点击一个面板可单独显示，并带有可拖动的手柄。</translation>
  </message>
  <message>
   <source>Click a number above to see that grouping. Results has the tables, figures and methods.</source>
   <translation>点击上方的数字可查看该分组。“结果”中有表格、图和方法说明。</translation>
  </message>
  <message>
   <source>Step through the run with ← and →.</source>
   <translation>用 ← 和 → 逐步查看。</translation>
  </message>
  <message>
   <source>These fits are doubtful or failed: {names}.</source>
   <translation>这些拟合存疑或失败：{names}。</translation>
  </message>
  <message>
   <source>See why</source>
   <translation>查看原因</translation>
  </message>
  <message>
   <source>Each SD is the same fraction of its mean, as in cohorts</source>
   <translation>各标准差与其均值之比相同，如同年龄组</translation>
  </message>
  <message>
   <source>mclust calls this {code}</source>
   <translation>mclust 称之为 {code}</translation>
  </message>
  <message>
   <source>How many groups (components, K) to look for</source>
   <translation>要寻找的组数（分量数 K）</translation>
  </message>
  <message>
   <source>Find a grouping for each number of groups, and say which is likeliest</source>
   <translation>为每个组数找出一种分组，并指出哪一种最有可能</translation>
  </message>
  <message>
   <source>What shapes the groups may take (the covariance family)</source>
   <translation>各组可以取的形状（协方差结构）</translation>
  </message>
  <message>
   <source>Start</source>
   <translation>初值</translation>
  </message>
  <message>
   <source>Where EM begins. You can also drag a mean, or double-click the plot.</source>
   <translation>EM 的初值。也可以拖动均值，或在图上双击。</translation>
  </message>
  <message>
   <source>Run K-Means on the same data and draw it on top</source>
   <translation>对同一数据运行 K-Means，并叠加显示</translation>
  </message>
  <message>
   <source>The same seed gives the same run</source>
   <translation>相同的种子得到相同的运行</translation>
  </message>
  <message>
   <source>Starts</source>
   <translation>初值个数</translation>
  </message>
  <message>
   <source>How many starts to try</source>
   <translation>要尝试的初值个数</translation>
  </message>
  <message>
   <source>Likelihood settles</source>
   <translation>似然趋于稳定</translation>
  </message>
  <message>
   <source>Parameters settle</source>
   <translation>参数趋于稳定</translation>
  </message>
  <message>
   <source>Stop when</source>
   <translation>停止条件</translation>
  </message>
  <message>
   <source>What must stop changing</source>
   <translation>哪个量不再变化时停止</translation>
  </message>
  <message>
   <source>Tolerance</source>
   <translation>容差</translation>
  </message>
  <message>
   <source>How small a change counts as none. With 0, EM runs every iteration.</source>
   <translation>变化小于多少视为不变。设为 0 时，EM 会运行全部迭代。</translation>
  </message>
  <message>
   <source>Most iterations</source>
   <translation>最大迭代次数</translation>
  </message>
  <message>
   <source>The most iterations to run</source>
   <translation>最大迭代次数</translation>
  </message>
  <message>
   <source>Heavy tails</source>
   <translation>厚尾</translation>
  </message>
  <message>
   <source>Student t distributions, which are not pulled out of shape by far rows</source>
   <translation>学生 t 分布，不会被远处的行拉变形</translation>
  </message>
  <message>
   <source>An even background that takes stray rows. They are drawn in grey, and labelled 0.</source>
   <translation>用均匀的背景容纳离群行。它们画成灰色，标签为 0。</translation>
  </message>
  <message>
   <source>Standardise the columns</source>
   <translation>标准化各列</translation>
  </message>
  <message>
   <source>Measure each column in its own standard deviations. This matters to K-Means and to the simpler shapes.</source>
   <translation>以各列自身的标准差为单位。这会影响 K-Means 和较简单的形状。</translation>
  </message>
  <message>
   <source>Fit each on its own</source>
   <translation>逐列分别拟合</translation>
  </message>
  <message>
   <source>A separate fit of each ticked column, with the same settings</source>
   <translation>用相同的设置分别拟合每个勾选的列</translation>
  </message>
  <message>
   <source>The start, standardising, heavy tails, a background, the seed, the stopping rule and what Find tries</source>
   <translation>初值、标准化、厚尾、背景、随机种子、停止规则以及“查找”尝试的内容</translation>
  </message>
  <message>
   <source>Run EM and watch it converge</source>
   <translation>运行 EM 并观察它收敛</translation>
  </message>
  <message>
   <source>Start: {kind}</source>
   <translation>初值：{kind}</translation>
  </message>
  <message>
   <source>With {parts}</source>
   <translation>含{parts}</translation>
  </message>
  <message>
   <source>Fit from here</source>
   <translation>从这里拟合</translation>
  </message>
  <message>
   <source>Drag to select rows. Shift and drag does this with any tool.</source>
   <translation>拖动以选择行。使用任何工具时，按住 Shift 拖动也可以。</translation>
  </message>
  <message>
   <source>Paint points</source>
   <translation>绘制点</translation>
  </message>
  <message>
   <source>Drag to add points</source>
   <translation>拖动以添加点</translation>
  </message>
  <message>
   <source>Erase points</source>
   <translation>擦除点</translation>
  </message>
  <message>
   <source>Drag to remove points</source>
   <translation>拖动以删除点</translation>
  </message>
  <message>
   <source>View</source>
   <translation>视图</translation>
  </message>
  <message>
   <source>How to look at the data</source>
   <translation>查看数据的方式</translation>
  </message>
  <message>
   <source>The column on the horizontal axis</source>
   <translation>横轴上的列</translation>
  </message>
  <message>
   <source>The column on the vertical axis</source>
   <translation>纵轴上的列</translation>
  </message>
  <message>
   <source>The adjuster on the horizontal axis</source>
   <translation>横轴上的协变量</translation>
  </message>
  <message>
   <source>Panels</source>
   <translation>面板</translation>
  </message>
  <message>
   <source>Which panels to show</source>
   <translation>显示哪些面板</translation>
  </message>
  <message>
   <source>Best separation</source>
   <translation>最佳区分</translation>
  </message>
  <message>
   <source>Glide to the plane that best separates the groups</source>
   <translation>滑向最能分开各组的平面</translation>
  </message>
  <message>
   <source>Plot</source>
   <translation>图形</translation>
  </message>
  <message>
   <source>Level against slope</source>
   <translation>水平对斜率</translation>
  </message>
  <message>
   <source>A panel for each</source>
   <translation>每个一个面板</translation>
  </message>
  <message>
   <source>Start K-Means from EM's first means</source>
   <translation>K-Means 从 EM 的初始均值出发</translation>
  </message>
  <message>
   <source>Otherwise K-Means takes the best of its own starts</source>
   <translation>否则 K-Means 使用自己的最优初值</translation>
  </message>
  <message>
   <source>Runs</source>
   <translation>各次运行</translation>
  </message>
  <message>
   <source>Earlier runs. Choose one to see it again.</source>
   <translation>之前的运行。选择一个即可再次查看。</translation>
  </message>
  <message>
   <source>Showing</source>
   <translation>当前显示</translation>
  </message>
  <message>
   <source>The fit that the table and the single plot are of</source>
   <translation>表格和单幅图所对应的拟合</translation>
  </message>
  <message>
   <source>Open alone</source>
   <translation>单独打开</translation>
  </message>
  <message>
   <source>Make this fit an ordinary run, with all of its results</source>
   <translation>把此拟合变为普通的一次运行，并给出全部结果</translation>
  </message>
  <message>
   <source>Show</source>
   <translation>显示</translation>
  </message>
  <message>
   <source>See that grouping</source>
   <translation>查看该分组</translation>
  </message>
  <message>
   <source>The column that the table describes</source>
   <translation>表格所描述的列</translation>
  </message>
  <message>
   <source>The t distributions' degrees of freedom. The fewer, the heavier the tails. Type a number to start from it.</source>
   <translation>t 分布的自由度。自由度越小，尾部越厚。输入数字可将其作为初值。</translation>
  </message>
  <message>
   <source>Degrees of freedom</source>
   <translation>自由度</translation>
  </message>
  <message>
   <source>Rename, recolour, move, join, hold or remove what is selected in the table</source>
   <translation>对表中所选项重命名、改色、移动、合并、固定或删除</translation>
  </message>
  <message>
   <source>Save the table with each row's group</source>
   <translation>保存带有每行分组的表格</translation>
  </message>
  <message>
   <source>Save a figure, the labels, a report and more</source>
   <translation>保存图形、标签、报告等</translation>
  </message>
  <message>
   <source>Earlier runs</source>
   <translation>之前的运行</translation>
  </message>
  <message>
   <source>Show {count} groups</source>
   <translation>显示 {count} 个组</translation>
  </message>
  <message>
   <source>Show one group</source>
   <translation>显示一个组</translation>
  </message>
  <message>
   <source>Nothing has been fitted yet.</source>
   <translation>尚未进行拟合。</translation>
  </message>
  <message>
   <source>Iteration {i}: log-likelihood {value}</source>
   <translation>第 {i} 次迭代：对数似然 {value}</translation>
  </message>
  <message>
   <source>Log-likelihood {value}</source>
   <translation>对数似然 {value}</translation>
  </message>
  <message>
   <source>{method}: {scores}</source>
   <translation>{method}：{scores}</translation>
  </message>
  <message>
   <source>K-Means disagrees on {count:,.0f} rows ({share})</source>
   <translation>K-Means 在 {count:,.0f} 行上与 EM 不一致（{share}）</translation>
  </message>
  <message>
   <source>These numbers are of the run on the plot. The labels, answers and exports are from EM's own.</source>
   <translation>这些数字属于图中的运行。标签、答案和导出内容仍来自 EM 自己的运行。</translation>
  </message>
  <message>
   <source>A start set by hand. It has not been run yet.</source>
   <translation>手动设定的初值，尚未运行。</translation>
  </message>
  <message>
   <source>These numbers are from iteration {i}. The labels, answers and exports are from the last, {last}.</source>
   <translation>这些数来自第 {i} 次迭代。标签、答案和导出内容来自最后一次，即第 {last} 次。</translation>
  </message>
  <message>
   <source>The row's group at the last iteration</source>
   <translation>该行在最后一次迭代时所属的组</translation>
  </message>
  <message>
   <source>How likely it is to belong to that group</source>
   <translation>该行属于此组的概率</translation>
  </message>
  <message>
   <source>Probability</source>
   <translation>概率</translation>
  </message>
  <message>
   <source>The table's rows</source>
   <translation>表格的各行</translation>
  </message>
  <message>
   <source>Take these cells as they are written</source>
   <translation>按原样读取这些单元格</translation>
  </message>
  <message>
   <source>Change…</source>
   <translation>更改…</translation>
  </message>
  <message>
   <source>Change how the file is read, with a preview</source>
   <translation>更改文件的读取方式，并预览</translation>
  </message>
  <message>
   <source>Leave out</source>
   <translation>排除</translation>
  </message>
  <message>
   <source>Leave the selected rows out of the fit</source>
   <translation>拟合时排除选中的行</translation>
  </message>
  <message>
   <source>Bring back</source>
   <translation>恢复</translation>
  </message>
  <message>
   <source>Bring back the selected rows, or all that were left out</source>
   <translation>恢复选中的行，或所有已排除的行</translation>
  </message>
  <message>
   <source>All rows</source>
   <translation>所有行</translation>
  </message>
  <message>
   <source>Stop filtering the rows</source>
   <translation>取消对行的筛选</translation>
  </message>
  <message>
   <source>{name}, {rows:,} rows</source>
   <translation>{name}，{rows:,} 行</translation>
  </message>
  <message>
   <source>Using {count:,} rows</source>
   <translation>使用 {count:,} 行</translation>
  </message>
  <message>
   <source>{count:,} selected</source>
   <translation>已选 {count:,} 行</translation>
  </message>
  <message>
   <source>{count:,} left out</source>
   <translation>已排除 {count:,} 行</translation>
  </message>
  <message>
   <source>Find up to</source>
   <translation>最多查找</translation>
  </message>
  <message>
   <source>The most components to try</source>
   <translation>最多尝试多少个分量</translation>
  </message>
  <message>
   <source>All shapes</source>
   <translation>所有形状</translation>
  </message>
  <message>
   <source>Try every shape, not just the chosen one</source>
   <translation>尝试每种形状，而不只是所选的那种</translation>
  </message>
  <message>
   <source>By BIC alone</source>
   <translation>仅按 BIC</translation>
  </message>
  <message>
   <source>Find then compares plain normal mixtures by BIC, as latent profile papers do</source>
   <translation>“查找”将像潜在剖面分析论文那样，按 BIC 比较普通的正态混合模型</translation>
  </message>
  <message>
   <source>Groupings</source>
   <translation>各种分组</translation>
  </message>
  <message>
   <source>The log-likelihood at each iteration, with earlier runs in grey. Drag to move through the run.</source>
   <translation>每次迭代的对数似然，较早的运行以灰色显示。拖动可浏览整个过程。</translation>
  </message>
  <message>
   <source>Go to the start (Home)</source>
   <translation>回到开头 (Home)</translation>
  </message>
  <message>
   <source>Step back (←)</source>
   <translation>后退一步 (←)</translation>
  </message>
  <message>
   <source>Play or pause (Space)</source>
   <translation>播放或暂停（空格）</translation>
  </message>
  <message>
   <source>Step forward (→)</source>
   <translation>前进一步 (→)</translation>
  </message>
  <message>
   <source>Go to the end (End)</source>
   <translation>跳到结尾 (End)</translation>
  </message>
  <message>
   <source>The speed of playback</source>
   <translation>播放速度</translation>
  </message>
  <message>
   <source>Show the E-step and the M-step one at a time</source>
   <translation>分别显示 E 步和 M 步</translation>
  </message>
  <message>
   <source>The formulas, half-steps, one row's arithmetic, traces and other fits</source>
   <translation>公式、半步、单行的算式、轨迹和其他拟合</translation>
  </message>
  <message>
   <source>Tick the cards that the report is to have. Click a name to go to its card.</source>
   <translation>勾选报告要包含的卡片。点击名称可跳到该卡片。</translation>
  </message>
  <message>
   <source>In the report</source>
   <translation>报告内容</translation>
  </message>
  <message>
   <source>Save the ticked cards as one web page</source>
   <translation>将勾选的卡片保存为一个网页</translation>
  </message>
  <message>
   <source>Results</source>
   <translation>结果</translation>
  </message>
  <message>
   <source>Working…</source>
   <translation>正在处理…</translation>
  </message>
  <message>
   <source>Fit first, and the results appear here.</source>
   <translation>请先拟合，结果将显示在这里。</translation>
  </message>
  <message>
   <source>The calculation</source>
   <translation>计算过程</translation>
  </message>
  <message>
   <source>EM's next iteration from the playhead, row by row</source>
   <translation>从当前位置起 EM 的下一次迭代，逐行列出</translation>
  </message>
  <message>
   <source>From iteration {i} to the next</source>
   <translation>从第 {i} 次迭代到下一次</translation>
  </message>
  <message>
   <source>The data at full width, with filters (F6)</source>
   <translation>全宽显示数据，可筛选（F6）</translation>
  </message>
  <message>
   <source>The plot and its timeline (F7)</source>
   <translation>图及其时间轴（F7）</translation>
  </message>
  <message>
   <source>The tables and charts of the fit, which are also the report (F8)</source>
   <translation>拟合的表格和图表，也就是报告的内容（F8）</translation>
  </message>
  <message>
   <source>Progress</source>
   <translation>进度</translation>
  </message>
  <message>
   <source>Stop this work (Esc)</source>
   <translation>停止此任务 (Esc)</translation>
  </message>
  <message>
   <source>Fitting…</source>
   <translation>正在拟合…</translation>
  </message>
  <message>
   <source>To paint, show the view of the columns themselves.</source>
   <translation>绘制之前，请切换到直接显示各列的视图。</translation>
  </message>
  <message>
   <source>Row {row}</source>
   <translation>第 {row} 行</translation>
  </message>
  <message>
   <source>Group {name}</source>
   <translation>第 {name} 组</translation>
  </message>
  <message>
   <source>{name}, {share:.0%} sure</source>
   <translation>{name}，把握 {share:.0%}</translation>
  </message>
  <message>
   <source>Restore it</source>
   <translation>恢复</translation>
  </message>
  <message>
   <source>Discard it</source>
   <translation>丢弃</translation>
  </message>
  <message>
   <source>GMM Studio did not close properly, and kept a copy of your unsaved work.</source>
   <translation>GMM Studio 上次没有正常关闭，已为你保留了未保存工作的副本。</translation>
  </message>
  <message>
   <source>Another file is still being written. Wait for it, or cancel it, and try again.</source>
   <translation>另一个文件仍在写入。请等待它完成或将其取消，然后重试。</translation>
  </message>
  <message>
   <source>{name} has changed since it was read.</source>
   <translation>{name} 在读取之后已有改动。</translation>
  </message>
  <message>
   <source>Keep the old data</source>
   <translation>保留旧数据</translation>
  </message>
  <message>
   <source>Repeat without leaving it out</source>
   <translation>不排除该行并重复</translation>
  </message>
  <message>
   <source>Watch</source>
   <translation>观察</translation>
  </message>
  <message>
   <source>Type an ordinary number, such as 12.5.</source>
   <translation>请输入一个普通的数，例如 12.5。</translation>
  </message>
  <message>
   <source>Lesson: {title}</source>
   <translation>课程：{title}</translation>
  </message>
  <message>
   <source>The window will close once the file is written.</source>
   <translation>文件写入完成后，窗口将会关闭。</translation>
  </message>
  <message>
   <source>There is not enough memory for this.</source>
   <translation>内存不足，无法完成此操作。</translation>
  </message>
  <message>
   <source>{others} and {last}</source>
   <translation>{others}和{last}</translation>
  </message>
  <message>
   <source>Between</source>
   <translation>相邻组</translation>
  </message>
  <message>
   <source>Cut-off</source>
   <translation>界值</translation>
  </message>
  <message>
   <source>A group lies past a limit, so the cut-off beside it cannot be estimated.</source>
   <translation>有一个组位于界限之外，因此无法估计它旁边的界值。</translation>
  </message>
  <message>
   <source>Every value gets the same label, so there is no cut-off.</source>
   <translation>所有取值的标签都相同，因此没有界值。</translation>
  </message>
  <message>
   <source>Only models of the shape {code} are listed, beside the one in use.</source>
   <translation>除正在使用的模型外，只列出形状为 {code} 的模型。</translation>
  </message>
  <message>
   <source>Entropy is {value:.3f}. It is 1 if every label is certain, and 0 if all are guesses.</source>
   <translation>熵为 {value:.3f}。所有标签都确定时为 1，全靠猜测时为 0。</translation>
  </message>
  <message>
   <source>Average posterior probabilities: how likely the rows with each label are to be in each group.</source>
   <translation>平均后验概率：带有各标签的行属于各组的概率。</translation>
  </message>
  <message>
   <source>Red is above a column's overall mean and blue below; deeper is farther, in its SDs.</source>
   <translation>红色表示高于该列的总体均值，蓝色表示低于；颜色越深，相差的标准差越多。</translation>
  </message>
  <message>
   <source>The least certain rows</source>
   <translation>最没把握的行</translation>
  </message>
  <message>
   <source>EM and K-Means disagree on {count:,.0f} of the rows.</source>
   <translation>EM 与 K-Means 在 {count:,.0f} 行上不一致。</translation>
  </message>
  <message>
   <source>To repeat this result</source>
   <translation>重现此结果</translation>
  </message>
  <message>
   <source>First save the project as {name}; it holds the data and the fit.</source>
   <translation>请先将项目保存为 {name}；其中含有数据和拟合结果。</translation>
  </message>
  <message>
   <source>First save the labels as {name}; they hold the data.</source>
   <translation>请先把标签保存为 {name}，其中包含数据。</translation>
  </message>
  <message>
   <source>First export the model as {name}; the fit starts from it.</source>
   <translation>请先将模型导出为 {name}；拟合从它开始。</translation>
  </message>
  <message>
   <source>Verdict</source>
   <translation>结论</translation>
  </message>
  <message>
   <source>What changed</source>
   <translation>有何变化</translation>
  </message>
  <message>
   <source>The groups</source>
   <translation>各组概况</translation>
  </message>
  <message>
   <source>Profile</source>
   <translation>剖面图</translation>
  </message>
  <message>
   <source>Which columns separate</source>
   <translation>哪些列区分各组</translation>
  </message>
  <message>
   <source>Answers</source>
   <translation>作答</translation>
  </message>
  <message>
   <source>Shares by level</source>
   <translation>各水平的占比</translation>
  </message>
  <message>
   <source>Means by level</source>
   <translation>各水平的均值</translation>
  </message>
  <message>
   <source>Who is in which group</source>
   <translation>谁属于哪一组</translation>
  </message>
  <message>
   <source>Cut-offs</source>
   <translation>界值</translation>
  </message>
  <message>
   <source>Count the rows above a threshold?</source>
   <translation>要统计高于某个阈值的行吗？</translation>
  </message>
  <message>
   <source>Outcomes</source>
   <translation>结局</translation>
  </message>
  <message>
   <source>Do the groups differ in another column?</source>
   <translation>各组在其他列上有差异吗？</translation>
  </message>
  <message>
   <source>Against a column</source>
   <translation>与某列对照</translation>
  </message>
  <message>
   <source>Do the groups match labels that you have?</source>
   <translation>这些组与你已有的标签一致吗？</translation>
  </message>
  <message>
   <source>Methods</source>
   <translation>方法</translation>
  </message>
  <message>
   <source>Other groupings</source>
   <translation>其他分组</translation>
  </message>
  <message>
   <source>Choice of model</source>
   <translation>模型选择</translation>
  </message>
  <message>
   <source>How sure the labels are</source>
   <translation>标签的把握</translation>
  </message>
  <message>
   <source>Does it fit?</source>
   <translation>拟合得好吗？</translation>
  </message>
  <message>
   <source>Do the counts fit?</source>
   <translation>计数拟合得好吗？</translation>
  </message>
  <message>
   <source>Doubtful rows</source>
   <translation>可疑的行</translation>
  </message>
  <message>
   <source>Convergence</source>
   <translation>收敛过程</translation>
  </message>
  <message>
   <source>Data and settings</source>
   <translation>数据与设置</translation>
  </message>
  <message>
   <source>In {name}, “{word}” is a value below {limit:.12g}.</source>
   <translation>在 {name} 中，“{word}”是低于 {limit:.12g} 的值。</translation>
  </message>
  <message>
   <source>In {name}, “{word}” is a value above {limit:.12g}.</source>
   <translation>在 {name} 中，“{word}”是高于 {limit:.12g} 的值。</translation>
  </message>
  <message>
   <source>In {name}, “{word}” is a missing value.</source>
   <translation>在 {name} 中，“{word}”是缺失值。</translation>
  </message>
  <message>
   <source>Not fitted: {names}.</source>
   <translation>未拟合：{names}。</translation>
  </message>
  <message>
   <source>To fit: {ranges}</source>
   <translation>将拟合：{ranges}</translation>
  </message>
  <message>
   <source>Rows with no number to fit ({count:,}) are skipped, such as row {row}.</source>
   <translation>没有可拟合数值的行（{count:,}）被跳过，如第 {row} 行。</translation>
  </message>
  <message>
   <source>In {name}, “{cell}” is read as {value}.</source>
   <translation>在 {name} 中，“{cell}”读作 {value}。</translation>
  </message>
  <message>
   <source>{name} is a dilution series: {value:g} is some value from {low:g} to {high:g}.</source>
   <translation>{name} 是倍比稀释系列：{value:g} 表示 {low:g} 到 {high:g} 之间的某个值。</translation>
  </message>
  <message>
   <source>{name} is a running total, so each class has what it gained there.</source>
   <translation>{name} 是累计值，因此每个组段取其增量。</translation>
  </message>
  <message>
   <source>below {value:.12g}</source>
   <translation>低于 {value:.12g}</translation>
  </message>
  <message>
   <source>above {value:.12g}</source>
   <translation>高于 {value:.12g}</translation>
  </message>
  <message>
   <source>from {low:.12g} to {high:.12g}</source>
   <translation>介于 {low:.12g} 到 {high:.12g} 之间</translation>
  </message>
  <message>
   <source>{name} has cells that are intervals ({count:,}): “{example}” is a value {span}.</source>
   <translation>{name} 中有 {count:,} 个单元格是区间：“{example}”表示一个{span}的值。</translation>
  </message>
  <message>
   <source>Rows with {name} ({share} of all) are a further group.</source>
   <translation>{name} 的行（占全部的 {share}）另成一组。</translation>
  </message>
  <message>
   <source>The analysis was repeated on {name}, which has {now:,} rows where there were {before:,}. New rows: {added:,}. Gone: {removed:,}. An edited row counts as both.</source>
   <translation>已在 {name} 上重复分析，它现有 {now:,} 行，原为 {before:,} 行。新增：{added:,}。消失：{removed:,}。被修改的行两者都计。</translation>
  </message>
  <message>
   <source>Share before</source>
   <translation>原占比</translation>
  </message>
  <message>
   <source>Share now</source>
   <translation>现占比</translation>
  </message>
  <message>
   <source>Median before</source>
   <translation>原中位数</translation>
  </message>
  <message>
   <source>Median now</source>
   <translation>现中位数</translation>
  </message>
  <message>
   <source>The medians are of {name}.</source>
   <translation>中位数是 {name} 的。</translation>
  </message>
  <message>
   <source>The model has changed. It was {before}, and is now {now}.</source>
   <translation>模型变了：原来是 {before}，现在是 {now}。</translation>
  </message>
  <message>
   <source>heavy tails</source>
   <translation>厚尾</translation>
  </message>
  <message>
   <source>background</source>
   <translation>背景</translation>
  </message>
  <message>
   <source>another scale for {names}</source>
   <translation>{names} 使用另一种尺度</translation>
  </message>
  <message>
   <source>power {value:z.2f}</source>
   <translation>幂 {value:z.2f}</translation>
  </message>
  <message>
   <source>asinh, cofactor {value}</source>
   <translation>asinh，系数 {value}</translation>
  </message>
  <message>
   <source>log</source>
   <translation>对数</translation>
  </message>
  <message>
   <source>Rows fitted</source>
   <translation>参与拟合的行</translation>
  </message>
  <message>
   <source>Rows labelled</source>
   <translation>已标记的行</translation>
  </message>
  <message>
   <source>{used:,} of {rows:,}</source>
   <translation>{used:,} / {rows:,}</translation>
  </message>
  <message>
   <source>Rows left out by hand</source>
   <translation>人工排除的行</translation>
  </message>
  <message>
   <source>Only rows in which</source>
   <translation>仅限满足条件的行</translation>
  </message>
  <message>
   <source>Subjects</source>
   <translation>个体数</translation>
  </message>
  <message>
   <source>Events</source>
   <translation>事件数</translation>
  </message>
  <message>
   <source>Categories</source>
   <translation>分类变量</translation>
  </message>
  <message>
   <source>Known errors</source>
   <translation>已知误差</translation>
  </message>
  <message>
   <source>Adjusted for</source>
   <translation>校正变量</translation>
  </message>
  <message>
   <source>Split by</source>
   <translation>拆分依据</translation>
  </message>
  <message>
   <source>Logarithms</source>
   <translation>取对数</translation>
  </message>
  <message>
   <source>Standardised</source>
   <translation>已标准化</translation>
  </message>
  <message>
   <source>yes</source>
   <translation>是</translation>
  </message>
  <message>
   <source>Log-likelihood</source>
   <translation>对数似然</translation>
  </message>
  <message>
   <source>{bic:.2f}, with {count} free parameters</source>
   <translation>{bic:.2f}，自由参数 {count} 个</translation>
  </message>
  <message>
   <source>From the comparison of models</source>
   <translation>来自模型比较</translation>
  </message>
  <message>
   <source>A single start</source>
   <translation>单个初值</translation>
  </message>
  <message>
   <source>Picked from the search's fits</source>
   <translation>从搜索到的拟合中选取</translation>
  </message>
  <message>
   <source>{start}, seed {seed}</source>
   <translation>{start}，随机种子 {seed}</translation>
  </message>
  <message>
   <source>Run {n}: a fit each for {names}</source>
   <translation>运行 {n}：分别拟合 {names}</translation>
  </message>
  <message>
   <source>Run {n}: K = {k}, log L {score:.2f}</source>
   <translation>运行 {n}：K = {k}，log L {score:.2f}</translation>
  </message>
  <message>
   <source>known errors</source>
   <translation>已知误差</translation>
  </message>
  <message>
   <source>adjusted for {names}</source>
   <translation>按{names}校正</translation>
  </message>
  <message>
   <source>a line for each group</source>
   <translation>每组一条直线</translation>
  </message>
  <message>
   <source>split by {name}</source>
   <translation>按 {name} 拆分</translation>
  </message>
  <message>
   <source>controls from {name}</source>
   <translation>对照来自 {name}</translation>
  </message>
  <message>
   <source>counts from {name}</source>
   <translation>计数取自 {name}</translation>
  </message>
  <message>
   <source>weights from {name}</source>
   <translation>权数取自 {name}</translation>
  </message>
  <message>
   <source>limits or special values</source>
   <translation>含界限或特殊值</translation>
  </message>
  <message>
   <source>One group</source>
   <translation>一组</translation>
  </message>
  <message>
   <source>Two groups</source>
   <translation>两组</translation>
  </message>
  <message>
   <source>Three groups</source>
   <translation>三组</translation>
  </message>
  <message>
   <source>Four groups</source>
   <translation>四组</translation>
  </message>
  <message>
   <source>Five groups</source>
   <translation>五组</translation>
  </message>
  <message>
   <source>Six groups</source>
   <translation>六组</translation>
  </message>
  <message>
   <source>Seven groups</source>
   <translation>七组</translation>
  </message>
  <message>
   <source>Eight groups</source>
   <translation>八组</translation>
  </message>
  <message>
   <source>Nine groups</source>
   <translation>九组</translation>
  </message>
  <message>
   <source>{count} groups</source>
   <translation>{count} 组</translation>
  </message>
  <message>
   <source>{groups}.</source>
   <translation>{groups}。</translation>
  </message>
  <message>
   <source>Press Find again to learn how sure that is.</source>
   <translation>再按一次“查找”，即可知道这有多大把握。</translation>
  </message>
  <message>
   <source>No separate groups can be seen.</source>
   <translation>看不出分开的组。</translation>
  </message>
  <message>
   <source>{groups}, or levels of one trait.</source>
   <translation>{groups}，或是同一特质的不同水平。</translation>
  </message>
  <message>
   <source>A trait that varies smoothly from row to row, as an ability does, explains these answers better.</source>
   <translation>一个在各行之间连续变化的特质（如能力）能更好地解释这些回答。</translation>
  </message>
  <message>
   <source>{groups}, probably.</source>
   <translation>很可能是{groups}。</translation>
  </message>
  <message>
   <source>Two groups, or one wide one.</source>
   <translation>两组，或者一个较宽的组。</translation>
  </message>
  <message>
   <source>{groups}, or perhaps {other}.</source>
   <translation>{groups}，也可能是 {other} 组。</translation>
  </message>
  <message>
   <source>These {rows:,.0f} rows cannot settle it.</source>
   <translation>仅凭这 {rows:,.0f} 行无法确定。</translation>
  </message>
  <message>
   <source>With {rows:,.0f} rows, two groups up to {distance:.1f} SDs apart could look like this.</source>
   <translation>在 {rows:,.0f} 行数据中，相距不超过 {distance:.1f} 个标准差的两个组也可能是这个样子。</translation>
  </message>
  <message>
   <source>Groups that are much alike could look like this.</source>
   <translation>很相似的几个组也可能是这个样子。</translation>
  </message>
  <message>
   <source>Two groups fit these rows better, but may be only parts of one.</source>
   <translation>两个组拟合得更好，但它们可能只是同一个组的两部分。</translation>
  </message>
  <message>
   <source>The same groups come up when the rows are resampled.</source>
   <translation>对各行重抽样后，得到的仍是这些组。</translation>
  </message>
  <message>
   <source>The same groups come up with other models, and when the rows are resampled.</source>
   <translation>换用其他模型或对各行重抽样，都得到同样的组。</translation>
  </message>
  <message>
   <source>A grouping into {count} is stable too, and fits better.</source>
   <translation>分成 {count} 组也是稳定的，而且拟合得更好。</translation>
  </message>
  <message>
   <source>When the rows are resampled, many of them go to other groups.</source>
   <translation>对各行重抽样后，许多行被分到了别的组。</translation>
  </message>
  <message>
   <source>Other models put many of the rows in other groups.</source>
   <translation>其他模型会把许多行分到别的组。</translation>
  </message>
  <message>
   <source>The next likeliest number is {count}.</source>
   <translation>其次最有可能的是 {count} 组。</translation>
  </message>
  <message>
   <source>No more were tried, so there may be more.</source>
   <translation>没有尝试更多的组数，因此可能还有更多。</translation>
  </message>
  <message>
   <source>No fewer were tried, so there may be fewer.</source>
   <translation>没有尝试更少的组数，因此可能更少。</translation>
  </message>
  <message>
   <source>{groups}: every such fit collapsed, or had a group of only a few rows.</source>
   <translation>{groups}：这样的拟合全都坍缩了，或有只含几行的组。</translation>
  </message>
  <message>
   <source>{groups}. The bar is its stability, {value:.2f}.</source>
   <translation>{groups}。横条是它的稳定性：{value:.2f}。</translation>
  </message>
  <message>
   <source>Stability</source>
   <translation>稳定性</translation>
  </message>
  <message>
   <source>Stability is how well the same grouping comes up again, from 0 to 1. More than one grouping can be true, as with species and the sexes within them.</source>
   <translation>稳定性是同一分组再次出现的程度，取值从 0 到 1。正确的分组可以不止一种，例如物种以及物种内的性别。</translation>
  </message>
  <message>
   <source>one SD</source>
   <translation>一倍标准差</translation>
  </message>
  <message>
   <source>two SDs</source>
   <translation>两倍标准差</translation>
  </message>
  <message>
   <source>one SD as a percentage of the value</source>
   <translation>以数值百分比表示的一倍标准差</translation>
  </message>
  <message>
   <source>a variance</source>
   <translation>方差</translation>
  </message>
  <message>
   <source>The components were common to the levels of {name} ({count}), and each had its own mixing proportions.</source>
   <translation>{name} 的各水平（{count} 个）共用相同的分量，但各有自己的混合比例。</translation>
  </message>
  <message>
   <source>Observations whose group was known from {name} ({groups}) were assigned to their component, and did not count in the mixing proportions.</source>
   <translation>由 {name}（{groups}）已知所属组的观测被归入相应分量，且不计入混合比例。</translation>
  </message>
  <message>
   <source>{test} of equal proportions in all levels gave χ² = {chi:.1f}, df = {freedom}, {p}.</source>
   <translation>对各水平混合比例相等的{test}得到 χ² = {chi:.1f}，df = {freedom}，{p}。</translation>
  </message>
  <message>
   <source>A score test</source>
   <translation>得分检验</translation>
  </message>
  <message>
   <source>A likelihood-ratio test</source>
   <translation>似然比检验</translation>
  </message>
  <message>
   <source>Each level kept its size in every resample.</source>
   <translation>每次重抽样中，各水平的大小保持不变。</translation>
  </message>
  <message>
   <source>Each group of controls kept its size in every resample.</source>
   <translation>每次重抽样中，各对照组的大小保持不变。</translation>
  </message>
  <message>
   <source>A level's interval was widened to the score interval (Wilson 1927) wherever that reached farther.</source>
   <translation>凡得分区间（Wilson 1927）更宽之处，水平的区间均扩展到该区间。</translation>
  </message>
  <message>
   <source>The share of values above it ({value}) was given with a score interval (Wilson 1927).</source>
   <translation>高于阈值（{value}）的数值所占比例附有得分区间（Wilson 1927）。</translation>
  </message>
  <message>
   <source>The groups' means of {names} were compared by the BCH method, which corrects for misclassification (Bolck, Croon and Hagenaars 2004; Vermunt 2010; Bakk, Tekle and Vermunt 2013), with robust standard errors and an F test.</source>
   <translation>各组{names}的均值采用校正错分的 BCH 方法比较（Bolck, Croon and Hagenaars 2004; Vermunt 2010; Bakk, Tekle and Vermunt 2013），使用稳健标准误和 F 检验。</translation>
  </message>
  <message>
   <source>The groups' percentages of {names} were corrected for misclassification (Bolck, Croon and Hagenaars 2004), and its association with the labels was tested by Pearson's χ².</source>
   <translation>各组{names}的百分比已校正错分（Bolck, Croon and Hagenaars 2004），其与分组标签的关联采用 Pearson χ² 检验。</translation>
  </message>
  <message>
   <source>Pairs of groups were compared by Wald tests, corrected for the number of pairs (Holm 1979).</source>
   <translation>组间两两比较采用 Wald 检验，并作多重比较校正（Holm 1979）。</translation>
  </message>
  <message>
   <source>For {names}, where counts were small, p was estimated from {count:,} permutations.</source>
   <translation>{names} 的频数较小，其 p 值由 {count:,} 次置换估计。</translation>
  </message>
  <message>
   <source>These tests and intervals allowed for the effect of the survey weights (Rao and Scott 1981).</source>
   <translation>这些检验和区间考虑了调查权数的影响（Rao and Scott 1981）。</translation>
  </message>
  <message>
   <source>Each value of {names} had a known, independent, normal measurement error ({sources}, given as {kind}), whose variance was added to that of its component (Bovy, Hogg and Roweis 2011).</source>
   <translation>{names}的每个数值都带有已知、独立的正态测量误差（{sources}，以{kind}给出），其方差被加到所在分量的方差上（Bovy, Hogg and Roweis 2011）。</translation>
  </message>
  <message>
   <source>The errors were carried to the transformed scale by the delta method.</source>
   <translation>误差通过 delta 方法换算到变换后的尺度。</translation>
  </message>
  <message>
   <source>Each component had its own linear regression on {names} (DeSarbo and Cron 1988).</source>
   <translation>每个分量各有对{names}的线性回归（DeSarbo and Cron 1988）。</translation>
  </message>
  <message>
   <source>The components' means depended linearly on {names}, with coefficients common to all.</source>
   <translation>各分量的均值线性依赖于{names}，系数为各分量共用。</translation>
  </message>
  <message>
   <source>The shares depended on them too, by a multinomial logistic regression (Dayton and Macready 1988), since that lowered BIC.</source>
   <translation>占比也通过多项逻辑回归依赖于它们（Dayton and Macready 1988），因为这降低了 BIC。</translation>
  </message>
  <message>
   <source>Missing answers were treated as missing at random.</source>
   <translation>缺失的作答按随机缺失处理。</translation>
  </message>
  <message>
   <source>The {rows:,} observations were of {count:,} subjects ({name}), each of which belonged to one component.</source>
   <translation>这 {rows:,} 个观测来自 {count:,} 个个体（{name}），每个个体属于一个分量。</translation>
  </message>
  <message>
   <source>Each subject had a {curve} of its own over {name}, whose coefficients were normal within its component (Verbeke and Lesaffre 1996). The level is that at {name} = {centre}.</source>
   <translation>每个个体随 {name} 有自己的一条{curve}，其系数在所属分量内服从正态分布（Verbeke and Lesaffre 1996）。水平指 {name} = {centre} 处的值。</translation>
  </message>
  <message>
   <source>parabola</source>
   <translation>抛物线</translation>
  </message>
  <message>
   <source>line</source>
   <translation>直线</translation>
  </message>
  <message>
   <source>A subject's true values were normal within its component.</source>
   <translation>个体的真值在所属分量内服从正态分布。</translation>
  </message>
  <message>
   <source>Observations scattered normally about those, with one residual variance for each variable.</source>
   <translation>观测值围绕它们呈正态分布，每个变量有一个残差方差。</translation>
  </message>
  <message>
   <source>Group membership was regressed on {names} (n = {count:,.0f}) in a second step (Bakk and Kuha 2018): a multinomial logistic regression with the components held as fitted and group {reference} as the reference.</source>
   <translation>第二步将所属组对{names}（n = {count:,.0f}）作回归（Bakk and Kuha 2018）：固定已拟合的分量，以第 {reference} 组为参照作多项 logistic 回归。</translation>
  </message>
  <message>
   <source>Its Wald tests and intervals included the variance of the first step, by the delta method.</source>
   <translation>其 Wald 检验和区间用 delta 法计入了第一步的方差。</translation>
  </message>
  <message>
   <source>Its Wald tests and intervals took the components as exact, since they had no standard errors.</source>
   <translation>由于分量没有标准误，其 Wald 检验和区间把分量视为精确已知。</translation>
  </message>
  <message>
   <source>The number of groups was chosen among mixtures by BIC (Schwarz 1978; seed {seed}).</source>
   <translation>组数是按 BIC 在多个混合模型中选出的（Schwarz 1978；随机种子 {seed}）。</translation>
  </message>
  <message>
   <source>This procedure selected {count} groups, and rated that answer as {rating}.</source>
   <translation>该方法选出 {count} 个组，并将这一结果评为“{rating}”。</translation>
  </message>
  <message>
   <source>We selected the reported model from among those that were tried.</source>
   <translation>我们从尝试过的模型中选定了所报告的模型。</translation>
  </message>
  <message>
   <source>We report the partition into {count} groups instead.</source>
   <translation>我们改为报告分成 {count} 组的划分。</translation>
  </message>
  <message>
   <source>The stability of the reported partition was {value:.2f}.</source>
   <translation>所报告划分的稳定性为 {value:.2f}。</translation>
  </message>
  <message>
   <source>Its model was refitted by maximum likelihood. In short runs, {reached} of {starts} new starts gave the same solution.</source>
   <translation>该模型用最大似然法重新拟合。在较短的运行中，{starts} 个新初值里有 {reached} 个得到了同一个解。</translation>
  </message>
  <message>
   <source>To choose the number of groups, we took for each number from {low} to {high} the partition that agreed best across several mixture models (seed {seed}).</source>
   <translation>为确定组数，我们对 {low} 至 {high} 的每个组数，选取在多个混合模型间最一致的划分（随机种子 {seed}）。</translation>
  </message>
  <message>
   <source>These were fitted with regularised covariances (Fraley and Raftery 2007), and overlapping components could be merged (Hennig 2010).</source>
   <translation>这些模型采用正则化协方差拟合（Fraley and Raftery 2007），相互重叠的分量可以合并（Hennig 2010）。</translation>
  </message>
  <message>
   <source>Partitions were ranked by a score, calibrated on data with known groups, that combines the dip in density between groups, their gain over a single population, their sizes and BIC (Schwarz 1978).</source>
   <translation>各划分按一个在已知分组的数据上校准的评分排序，该评分综合了组间密度的凹陷、相对于单一总体的增益、各组大小和 BIC（Schwarz 1978）。</translation>
  </message>
  <message>
   <source>Models with {low} to {high} groups were compared by BIC, after a brief search of each (Schwarz 1978; seed {seed}).</source>
   <translation>对含 {low} 至 {high} 个组的模型各作简短搜索后，按 BIC 进行比较（Schwarz 1978；种子 {seed}）。</translation>
  </message>
  <message>
   <source>A model was passed over if one population fitted a pair of its groups better.</source>
   <translation>若单一总体对某模型的某两个组拟合得更好，则不采用该模型。</translation>
  </message>
  <message>
   <source>A partition's stability was its mean adjusted Rand index (Hubert and Arabie 1985) with those of any other models and of {count} bootstrap refits.</source>
   <translation>划分的稳定性是它与其他模型及 {count} 次自助重拟合所得划分的平均调整兰德指数（Hubert and Arabie 1985）。</translation>
  </message>
  <message>
   <source>A model with one continuous latent trait (Bock 1972) had a better BIC than any of these.</source>
   <translation>含一个连续潜在特质的模型（Bock 1972）的 BIC 优于以上所有模型。</translation>
  </message>
  <message>
   <source>clear</source>
   <translation>明确</translation>
  </message>
  <message>
   <source>likely</source>
   <translation>很可能</translation>
  </message>
  <message>
   <source>unclear</source>
   <translation>不明确</translation>
  </message>
  <message>
   <source>K-Means on the scaled variables</source>
   <translation>对标准化变量做 K-Means</translation>
  </message>
  <message>
   <source>k-means++</source>
   <translation>k-means++</translation>
  </message>
  <message>
   <source>random observations</source>
   <translation>随机选取的观测</translation>
  </message>
  <message>
   <source>A power transformation (Box and Cox 1964), {how} and rescaled to keep the geometric mean, was applied to {columns}.</source>
   <translation>对 {columns} 作幂变换（Box and Cox 1964），幂次{how}，并重新缩放以保持几何均值不变。</translation>
  </message>
  <message>
   <source>{name} (λ = {value:z.3f})</source>
   <translation>{name}（λ = {value:z.3f}）</translation>
  </message>
  <message>
   <source>A power transformation (Yeo and Johnson 2000), {how}, was applied to {columns}.</source>
   <translation>对 {columns} 作幂变换（Yeo and Johnson 2000），幂次{how}。</translation>
  </message>
  <message>
   <source>{name} (λ = {value:z.3f}, about {centre:.4g} and in units of {width:.4g})</source>
   <translation>{name}（λ = {value:z.3f}，中心为 {centre:.4g}，单位为 {width:.4g}）</translation>
  </message>
  <message>
   <source>The transformation asinh(x / c), with the cofactor c {how}, was applied to {columns}.</source>
   <translation>对 {columns} 作 asinh(x / c) 变换，辅因子 c {how}。</translation>
  </message>
  <message>
   <source>{name} (c = {value:.4g})</source>
   <translation>{name}（c = {value:.4g}）</translation>
  </message>
  <message>
   <source>Each observation was assigned to the group with the highest posterior probability under a mixture model that had been fitted earlier ({name}), in GMM Studio {version}.</source>
   <translation>在 GMM Studio {version} 中，依据先前拟合的混合模型（{name}），将每个观测归入后验概率最大的组。</translation>
  </message>
  <message>
   <source>The first fit is described as an example.</source>
   <translation>以第一个拟合为例加以说明。</translation>
  </message>
  <message>
   <source>We fitted {model} with K = {k} to {names} (n = {n:,.0f}), using the EM algorithm (Dempster, Laird and Rubin 1977) in GMM Studio {version}.</source>
   <translation>我们用 GMM Studio {version} 中的 EM 算法（Dempster, Laird and Rubin 1977），对 {names}（n = {n:,.0f}）拟合了 K = {k} 的{model}。</translation>
  </message>
  <message>
   <source>a latent class model (Goodman 1974)</source>
   <translation>潜在类别模型（Goodman 1974）</translation>
  </message>
  <message>
   <source>a finite mixture</source>
   <translation>有限混合模型</translation>
  </message>
  <message>
   <source>a mixture of Student t distributions</source>
   <translation>t 分布混合模型</translation>
  </message>
  <message>
   <source>a Gaussian mixture</source>
   <translation>高斯混合模型</translation>
  </message>
  <message>
   <source>one component</source>
   <translation>一个分量</translation>
  </message>
  <message>
   <source>{k} components</source>
   <translation>{k} 个分量</translation>
  </message>
  <message>
   <source>SDs in proportion to the means</source>
   <translation>标准差与均值成比例</translation>
  </message>
  <message>
   <source>{shape}; model {code} of Celeux and Govaert 1995</source>
   <translation>{shape}；Celeux and Govaert 1995 的 {code} 模型</translation>
  </message>
  <message>
   <source>We fitted {mixture} with {components} ({rule}) to {columns} (n = {n:,.0f}), using the EM algorithm (Dempster, Laird and Rubin 1977) in GMM Studio {version}.</source>
   <translation>我们在 GMM Studio {version} 中用 EM 算法（Dempster, Laird and Rubin 1977）对{columns}（n = {n:,.0f}）拟合了含{components}（{rule}）的{mixture}。</translation>
  </message>
  <message>
   <source>The components shared {tails:.3g} degrees of freedom (Peel and McLachlan 2000).</source>
   <translation>各分量共用自由度 {tails:.3g}（Peel and McLachlan 2000）。</translation>
  </message>
  <message>
   <source>A further component, uniform over the range of the data, took {share} of the observations as background (Banfield and Raftery 1993).</source>
   <translation>另有一个在数据范围内均匀分布的分量作为背景，占观测的 {share}（Banfield and Raftery 1993）。</translation>
  </message>
  <message>
   <source>unequal variances</source>
   <translation>方差不等</translation>
  </message>
  <message>
   <source>equal variances</source>
   <translation>方差相等</translation>
  </message>
  <message>
   <source>equal</source>
   <translation>相等</translation>
  </message>
  <message>
   <source>varying</source>
   <translation>可变</translation>
  </message>
  <message>
   <source>spherical covariances of {volume} volume</source>
   <translation>球形协方差，体积{volume}</translation>
  </message>
  <message>
   <source>diagonal covariances of {volume} volume and {shape} shape</source>
   <translation>对角协方差，体积{volume}、形状{shape}</translation>
  </message>
  <message>
   <source>a common covariance matrix</source>
   <translation>共用协方差矩阵</translation>
  </message>
  <message>
   <source>unconstrained covariances</source>
   <translation>无约束协方差</translation>
  </message>
  <message>
   <source>covariances of {volume} volume, {shape} shape and {orientation} orientation</source>
   <translation>协方差的体积{volume}、形状{shape}、方向{orientation}</translation>
  </message>
  <message>
   <source>It was a fitted blend of two such densities, one on the fitted scale and one in the recorded units.</source>
   <translation>它由两个这样的密度按拟合出的比例混合而成：一个在拟合尺度上均匀，一个在原始单位下均匀。</translation>
  </message>
  <message>
   <source>The part of it that lay beyond each limit was estimated, up to as much as lay within the limits.</source>
   <translation>它位于各限值之外的部分经估计得到，且不超过限值之内的部分。</translation>
  </message>
  <message>
   <source>Of {rows:,} observations, {used:,} were analysed.</source>
   <translation>{rows:,} 个观测中有 {used:,} 个纳入分析。</translation>
  </message>
  <message>
   <source>Only observations in which {conditions} were used.</source>
   <translation>仅使用满足{conditions}的观测。</translation>
  </message>
  <message>
   <source> and </source>
   <translation> 且 </translation>
  </message>
  <message>
   <source>{count:,} observations were excluded manually before fitting.</source>
   <translation>拟合前人工排除了 {count:,} 个观测。</translation>
  </message>
  <message>
   <source>{count:,} observations were dropped for a zero or missing count or weight.</source>
   <translation>{count:,} 个观测因频数或权数为零或缺失而被剔除。</translation>
  </message>
  <message>
   <source>{count:,} observations were dropped for lack of a covariate or of any value.</source>
   <translation>{count:,} 个观测因缺少协变量或没有任何数值而被剔除。</translation>
  </message>
  <message>
   <source>{count:,} observations were dropped for lack of any value.</source>
   <translation>{count:,} 个观测因没有任何数值而被剔除。</translation>
  </message>
  <message>
   <source>Non-numeric entries of {name}, such as “{example}”, were treated as missing (n = {count:,}).</source>
   <translation>{name} 中的非数值记录（如“{example}”）按缺失处理（n = {count:,}）。</translation>
  </message>
  <message>
   <source>Incomplete observations (n = {count:,}) were kept, and their missing values treated as missing at random.</source>
   <translation>不完整的观测（n = {count:,}）予以保留，其缺失值按随机缺失处理。</translation>
  </message>
  <message>
   <source>Variables that were empty, constant or redundant were omitted ({names}).</source>
   <translation>全空、恒定或冗余的变量未纳入（{names}）。</translation>
  </message>
  <message>
   <source>The fluorescence channels were compensated with the spillover matrix in the FCS file.</source>
   <translation>荧光通道已用 FCS 文件中的溢出矩阵进行补偿。</translation>
  </message>
  <message>
   <source>The fluorescence channels were not compensated.</source>
   <translation>荧光通道未做补偿。</translation>
  </message>
  <message>
   <source>Censored values and classes entered the likelihood as the probabilities of their intervals.</source>
   <translation>删失值和分组区间以其区间的概率计入似然。</translation>
  </message>
  <message>
   <source>Where an observation had several (n = {count:,}), that was approximated (Mendell and Elston 1974).</source>
   <translation>一个观测含多个区间时（n = {count:,}），该概率采用近似计算（Mendell and Elston 1974）。</translation>
  </message>
  <message>
   <source>estimated with the mixture</source>
   <translation>与混合模型一并估计</translation>
  </message>
  <message>
   <source>fixed beforehand</source>
   <translation>事先固定</translation>
  </message>
  <message>
   <source>We compared {count} models with K = {low} by BIC (Schwarz 1978; seed {seed}).</source>
   <translation>我们用 BIC（Schwarz 1978；随机种子 {seed}）比较了 K = {low} 的 {count} 个模型。</translation>
  </message>
  <message>
   <source>We compared {count} models with {low} to {high} components by BIC (Schwarz 1978; seed {seed}).</source>
   <translation>我们用 BIC（Schwarz 1978；随机种子 {seed}）比较了含 {low} 至 {high} 个分量的 {count} 个模型。</translation>
  </message>
  <message>
   <source>They spanned {count} covariance models.</source>
   <translation>它们涵盖 {count} 种协方差模型。</translation>
  </message>
  <message>
   <source>Models that fell far behind were not run to convergence.</source>
   <translation>远远落后的模型没有运行到收敛。</translation>
  </message>
  <message>
   <source>Models with a degenerate component ({count}) were ranked last.</source>
   <translation>含退化分量的模型（{count} 个）排在最后。</translation>
  </message>
  <message>
   <source>The comparison was stopped before its end.</source>
   <translation>比较在完成之前被停止。</translation>
  </message>
  <message>
   <source>We selected the reported model from among them.</source>
   <translation>我们从中选定了所报告的模型。</translation>
  </message>
  <message>
   <source>The model with the lowest BIC was refitted from further starts, and is reported.</source>
   <translation>BIC 最低的模型经更多初值重新拟合后予以报告。</translation>
  </message>
  <message>
   <source>EM was started from manually chosen parameters.</source>
   <translation>EM 从人工选定的参数开始。</translation>
  </message>
  <message>
   <source>EM was run from one start ({kind}; seed {seed}).</source>
   <translation>EM 从一个初值开始运行（{kind}；随机种子 {seed}）。</translation>
  </message>
  <message>
   <source>of varied kinds</source>
   <translation>类型多样</translation>
  </message>
  <message>
   <source>several</source>
   <translation>若干</translation>
  </message>
  <message>
   <source>EM was run from {count} starts ({kind}; seed {seed}), of which the more promising were continued.</source>
   <translation>EM 从 {count} 个初值开始运行（{kind}；随机种子 {seed}），其中较有希望者继续迭代。</translation>
  </message>
  <message>
   <source>Another {count:,} starts were made by splitting and merging components of the best fits.</source>
   <translation>另有 {count:,} 个初值由最优拟合的分量经拆分与合并得到。</translation>
  </message>
  <message>
   <source>That search used {count:,} of the observations, and the final run all of them.</source>
   <translation>该搜索使用了 {count:,} 个观测，最终拟合使用全部观测。</translation>
  </message>
  <message>
   <source>Missing values could be imputed during that search, but not in the final run.</source>
   <translation>搜索过程中可对缺失值插补，最终拟合不作插补。</translation>
  </message>
  <message>
   <source>We selected the reported solution from among those found.</source>
   <translation>我们从找到的解中选定了所报告的解。</translation>
  </message>
  <message>
   <source>The non-degenerate solution with the highest likelihood was kept.</source>
   <translation>保留了似然最高的非退化解。</translation>
  </message>
  <message>
   <source>the share of component {name}</source>
   <translation>分量 {name} 的占比</translation>
  </message>
  <message>
   <source>the mean of component {name}</source>
   <translation>分量 {name} 的均值</translation>
  </message>
  <message>
   <source>the SD of component {name}</source>
   <translation>分量 {name} 的标准差</translation>
  </message>
  <message>
   <source>the degrees of freedom</source>
   <translation>自由度</translation>
  </message>
  <message>
   <source>the share of the background</source>
   <translation>背景的占比</translation>
  </message>
  <message>
   <source>These were held at their starting values: {parameters}.</source>
   <translation>以下参数固定为其初值：{parameters}。</translation>
  </message>
  <message>
   <source>EM converged after {count} iterations, with the log-likelihood within an estimated {tolerance:.2g} of its limit.</source>
   <translation>EM 经 {count} 次迭代收敛，此时对数似然与其极限的差估计不超过 {tolerance:.2g}。</translation>
  </message>
  <message>
   <source>EM converged after {count} iterations, when no parameter changed by {tolerance:.2g} or more.</source>
   <translation>EM 经 {count} 次迭代收敛，此时所有参数的变化均小于 {tolerance:.2g}。</translation>
  </message>
  <message>
   <source>EM was stopped at iteration {count}, without meeting a rule for convergence.</source>
   <translation>EM 在第 {count} 次迭代时被停止，未满足收敛规则。</translation>
  </message>
  <message>
   <source>The solution is degenerate: component {name} collapsed onto tied values or too few points, so its likelihood is inflated.</source>
   <translation>该解是退化的：分量 {name} 坍缩到相同的取值或过少的点上，因此其似然被夸大。</translation>
  </message>
  <message>
   <source>For the values as recorded, the log-likelihood was {value:.2f} and BIC {bic:.2f} (−2 log L + {count} ln n).</source>
   <translation>按原始值计，对数似然为 {value:.2f}，BIC 为 {bic:.2f}（−2 log L + {count} ln n）。</translation>
  </message>
  <message>
   <source>For the standardised values, they were {value:.2f} and {bic:.2f}.</source>
   <translation>按标准化后的值计，二者为 {value:.2f} 和 {bic:.2f}。</translation>
  </message>
  <message>
   <source>We merged the components into {count} groups.</source>
   <translation>我们将各分量合并为 {count} 个组。</translation>
  </message>
  <message>
   <source>The components were merged into {count} groups, as in that partition.</source>
   <translation>各分量按该划分合并为 {count} 个组。</translation>
  </message>
  <message>
   <source>Each observation was assigned to the group, or the background, with the highest posterior probability.</source>
   <translation>每个观测被归入后验概率最大的组或背景。</translation>
  </message>
  <message>
   <source>Each observation was assigned to the group with the highest posterior probability.</source>
   <translation>每个观测被归入后验概率最大的组。</translation>
  </message>
  <message>
   <source>Cut-offs are the values at which the most probable group changes.</source>
   <translation>界值是最可能的组发生改变处的取值。</translation>
  </message>
  <message>
   <source>95% intervals are percentiles of {count} nonparametric bootstrap resamples (Efron 1979), each fitted from the reported solution.</source>
   <translation>95% 区间取自 {count} 次非参数自助重抽样（Efron 1979）的百分位数，每次均从所报告的解开始拟合。</translation>
  </message>
  <message>
   <source>95% intervals are from the observed information, on the log scale for SDs and rates and the logit scale for proportions.</source>
   <translation>95% 区间来自观测信息；标准差和率在对数尺度上计算，比例在 logit 尺度上计算。</translation>
  </message>
  <message>
   <source>They allowed for the weights by a sandwich estimate.</source>
   <translation>权数的影响用三明治估计加以校正。</translation>
  </message>
  <message>
   <source>Models were tested against the same with one component fewer by a parametric bootstrap likelihood-ratio test (McLachlan 1987), on {count} simulated data sets each.</source>
   <translation>各模型与少一个分量的同类模型采用参数自助似然比检验比较（McLachlan 1987），每次模拟 {count} 个数据集。</translation>
  </message>
  <message>
   <source>A parametric bootstrap likelihood-ratio test (McLachlan 1987) of {k} against {more} components, on {count} simulated data sets, gave {p}.</source>
   <translation>{k} 个与 {more} 个分量的参数自助似然比检验（McLachlan 1987，模拟 {count} 个数据集）得到 {p}。</translation>
  </message>
  <message>
   <source>scales</source>
   <translation>尺度</translation>
  </message>
  <message>
   <source>Model</source>
   <translation>模型</translation>
  </message>
  <message>
   <source>Parameters</source>
   <translation>参数</translation>
  </message>
  <message>
   <source>Entropy</source>
   <translation>熵</translation>
  </message>
  <message>
   <source>Smallest</source>
   <translation>最小占比</translation>
  </message>
  <message>
   <source>logarithms</source>
   <translation>对数</translation>
  </message>
  <message>
   <source>fitted scales</source>
   <translation>拟合尺度</translation>
  </message>
  <message>
   <source>{clauses}.</source>
   <translation>{clauses}。</translation>
  </message>
  <message>
   <source>The other results are of the row in bold: {model}, K = {k}.</source>
   <translation>其余结果来自粗体的那一行：{model}，K = {k}。</translation>
  </message>
  <message>
   <source>Its entropy, ICL and smallest share are those of its {count} groups.</source>
   <translation>其熵、ICL 和最小占比均按它的 {count} 个组计算。</translation>
  </message>
  <message>
   <source>Lower criteria are better. Smallest is the share of the rows that the rarest label has.</source>
   <translation>准则值越低越好。“最小”是最少见的标签所占的行比例。</translation>
  </message>
  <message>
   <source>The scores are of the values as recorded.</source>
   <translation>各得分均针对原始记录值。</translation>
  </message>
  <message>
   <source>K = {k} has the lowest BIC here, after a longer search than Find's. BIC also counts a group that is not normal as several.</source>
   <translation>经过比“查找”更长的搜索，这里 K = {k} 的 BIC 最低。BIC 也会把一个非正态的组算作几个。</translation>
  </message>
  <message>
   <source>The models in the table were fitted from more starts than the others in the chart.</source>
   <translation>表中的模型比图中其余模型使用了更多的初值。</translation>
  </message>
  <message>
   <source>† Not run to convergence, so its scores may be a little too high.</source>
   <translation>† 未运行至收敛，其得分可能略高。</translation>
  </message>
  <message>
   <source>‡ A component collapsed, so its scores mean nothing.</source>
   <translation>‡ 有分量坍缩，因此其评分没有意义。</translation>
  </message>
  <message>
   <source>p is from a bootstrap test against the same model with one component fewer ({count} simulations).</source>
   <translation>p 来自与少一个分量的同类模型相比的自助检验（模拟 {count} 次）。</translation>
  </message>
  <message>
   <source>The usual latent profile models are EEI (equal variances, no covariances), VVI (own variances, no covariances), EEE (equal variances and covariances) and VVV (own variances and covariances).</source>
   <translation>常用的潜在剖面模型是 EEI（方差相等，无协方差）、VVI（方差各异，无协方差）、EEE（方差和协方差都相等）和 VVV（方差和协方差各异）。</translation>
  </message>
  <message>
   <source>Label</source>
   <translation>标签</translation>
  </message>
  <message>
   <source>held</source>
   <translation>已固定</translation>
  </message>
  <message>
   <source>Total</source>
   <translation>合计</translation>
  </message>
  <message>
   <source>The SDs are the groups' own, with the measurement errors taken out.</source>
   <translation>这里的标准差是各组自身的，已扣除测量误差。</translation>
  </message>
  <message>
   <source>The SDs are between subjects, with the scatter of their rows taken out.</source>
   <translation>标准差是个体之间的，已扣除各个体内部各行的散布。</translation>
  </message>
  <message>
   <source>A level is that at {name} = {centre}.</source>
   <translation>水平指 {name} = {centre} 处的值。</translation>
  </message>
  <message>
   <source>The values are adjusted to the average of {names}.</source>
   <translation>数值已校正到{names}的平均水平。</translation>
  </message>
  <message>
   <source>The model reaches below 0 in {names}, where no value lies, so ranges are cut there.</source>
   <translation>模型在 {names} 上延伸到 0 以下，而那里没有数值，所以范围在 0 处截断。</translation>
  </message>
  <message>
   <source>The {count} strongest correlations are listed.</source>
   <translation>仅列出最强的 {count} 个相关。</translation>
  </message>
  <message>
   <source>Correlations are on the fitted scales.</source>
   <translation>相关系数是在拟合尺度上计算的。</translation>
  </message>
  <message>
   <source>Share of all rows</source>
   <translation>占全部行的比例</translation>
  </message>
  <message>
   <source>Share of the fitted rows</source>
   <translation>占已拟合行的比例</translation>
  </message>
  <message>
   <source>Effective rows</source>
   <translation>有效行数</translation>
  </message>
  <message>
   <source>Share in the saved model</source>
   <translation>已保存模型中的占比</translation>
  </message>
  <message>
   <source>{name}, {centre} ({spread})</source>
   <translation>{name}，{centre}（{spread}）</translation>
  </message>
  <message>
   <source>middle 95%</source>
   <translation>中间 95%</translation>
  </message>
  <message>
   <source>past the limit</source>
   <translation>超出界限</translation>
  </message>
  <message>
   <source>95% interval of the {statistic}</source>
   <translation>{statistic}的 95% 置信区间</translation>
  </message>
  <message>
   <source>median</source>
   <translation>中位数</translation>
  </message>
  <message>
   <source>2.5th percentile</source>
   <translation>第 2.5 百分位数</translation>
  </message>
  <message>
   <source>97.5th percentile</source>
   <translation>第 97.5 百分位数</translation>
  </message>
  <message>
   <source>geometric mean</source>
   <translation>几何均值</translation>
  </message>
  <message>
   <source>geometric SD</source>
   <translation>几何标准差</translation>
  </message>
  <message>
   <source>mean</source>
   <translation>均值</translation>
  </message>
  <message>
   <source>Correlation of {one} and {other}</source>
   <translation>{one} 与 {other} 的相关系数</translation>
  </message>
  <message>
   <source>{figure}, in every group</source>
   <translation>{figure}（各组相同）</translation>
  </message>
  <message>
   <source>high {name}</source>
   <translation>{name} 高</translation>
  </message>
  <message>
   <source>low {name}</source>
   <translation>{name} 低</translation>
  </message>
  <message>
   <source>average</source>
   <translation>中等</translation>
  </message>
  <message>
   <source>{low} to {high}</source>
   <translation>{low} 至 {high}</translation>
  </message>
  <message>
   <source>{name}, mean (SE)</source>
   <translation>{name}，均值（标准误）</translation>
  </message>
  <message>
   <source>Test</source>
   <translation>检验</translation>
  </message>
  <message>
   <source>Effect size</source>
   <translation>效应量</translation>
  </message>
  <message>
   <source>{one} against {other}</source>
   <translation>{one} 对 {other}</translation>
  </message>
  <message>
   <source>Pair of groups</source>
   <translation>比较的两组</translation>
  </message>
  <message>
   <source>p, corrected</source>
   <translation>校正后 p</translation>
  </message>
  <message>
   <source>The figures allow for uncertain labels. p tests that the groups do not differ.</source>
   <translation>这些数字已考虑标签的不确定性。p 检验各组无差异的假设。</translation>
  </message>
  <message>
   <source>η² is the share of the variance that lies between the groups.</source>
   <translation>η² 是组间方差占总方差的比例。</translation>
  </message>
  <message>
   <source>d is Cohen's: the difference of two means, in SDs.</source>
   <translation>d 是 Cohen's d：两个均值之差，以标准差为单位。</translation>
  </message>
  <message>
   <source>V is Cramér's, from 0 for no association to 1.</source>
   <translation>V 是 Cramér's V，从 0（无关联）到 1。</translation>
  </message>
  <message>
   <source>A pair's p has Holm's correction for the number of pairs.</source>
   <translation>两两比较的 p 已按比较次数作 Holm 校正。</translation>
  </message>
  <message>
   <source>The threshold was set by hand.</source>
   <translation>阈值由人工设定。</translation>
  </message>
  <message>
   <source>The threshold is the value below which {share:g}% of the lowest group lies, by the model.</source>
   <translation>阈值是按模型计算、最低一组有 {share:g}% 位于其下的数值。</translation>
  </message>
  <message>
   <source>The threshold is the lowest group's mean plus {count:g} SD, on the fitted scale.</source>
   <translation>阈值是在拟合尺度上最低一组的均值加 {count:g} 个标准差。</translation>
  </message>
  <message>
   <source>The threshold is the lowest group's mean plus {count:g} SD.</source>
   <translation>阈值是最低一组的均值加 {count:g} 个标准差。</translation>
  </message>
  <message>
   <source>Above</source>
   <translation>上方</translation>
  </message>
  <message>
   <source>Prevalence</source>
   <translation>阳性率</translation>
  </message>
  <message>
   <source>Unclear</source>
   <translation>不确定</translation>
  </message>
  <message>
   <source>Prevalence is the share of the rows above it, with Wilson's 95% interval. It takes the threshold as given, and does not allow for the groups' overlap.</source>
   <translation>阳性率是高于阈值的行所占的比例，附 Wilson 95% 区间。它把阈值视为给定，不考虑各组的重叠。</translation>
  </message>
  <message>
   <source>Unclear rows are intervals that reach across it, and are not counted.</source>
   <translation>不确定的行是跨过阈值的区间，不计入。</translation>
  </message>
  <message>
   <source>The threshold is for the adjusted values, and so moves with the adjusters.</source>
   <translation>阈值针对校正后的数值，因此随协变量变化。</translation>
  </message>
  <message>
   <source>Controls are not counted.</source>
   <translation>对照不计入。</translation>
  </message>
  <message>
   <source>Your threshold, {value}: {count:,.0f} rows above</source>
   <translation>你的阈值 {value}：{count:,.0f} 行高于它</translation>
  </message>
  <message>
   <source>{line}; sensitivity {sensitivity:.1%}, specificity {specificity:.1%}</source>
   <translation>{line}；灵敏度 {sensitivity:.1%}，特异度 {specificity:.1%}</translation>
  </message>
  <message>
   <source>{name} separates some of the groups perfectly: at some of its values a group has no rows. Its odds ratio is then 0 or infinite, and is not given.</source>
   <translation>{name} 把某些组完全分开：在它的某些取值上，有的组没有任何行。此时优势比为 0 或无穷大，故不给出。</translation>
  </message>
  <message>
   <source>Alone or together, {names} separate the groups perfectly, so {name} gets no odds ratio.</source>
   <translation>{names}单独或共同地把各组完全分开，因此{name}没有优势比。</translation>
  </message>
  <message>
   <source>The other predictors were fitted without it.</source>
   <translation>其他预测变量是在不含它的情况下拟合的。</translation>
  </message>
  <message>
   <source>Odds ratio (95% interval)</source>
   <translation>优势比（95% 置信区间）</translation>
  </message>
  <message>
   <source>The {count:,.0f} rows that have every predictor were used.</source>
   <translation>使用了所有预测变量都不缺失的 {count:,.0f} 行。</translation>
  </message>
  <message>
   <source>An odds ratio above 1 makes the first group of its column more likely, with any other predictors held equal. The figures allow for uncertain labels. p tests that the predictor makes no difference.</source>
   <translation>优势比大于 1，表示在其他预测变量不变时，更可能属于该列中的前一组。这些数字已考虑标签的不确定性。p 检验该预测变量没有作用的假设。</translation>
  </message>
  <message>
   <source>{name}, for each {step:,g}</source>
   <translation>{name}，每 {step:,g}</translation>
  </message>
  <message>
   <source>{name}, for each unit</source>
   <translation>{name}，每增加一个单位</translation>
  </message>
  <message>
   <source>{name}: {level} against {first}</source>
   <translation>{name}：{level} 对 {first}</translation>
  </message>
  <message>
   <source>{name}, on its fitted scale</source>
   <translation>{name}（拟合尺度）</translation>
  </message>
  <message>
   <source>All groups</source>
   <translation>所有组</translation>
  </message>
  <message>
   <source>Change in</source>
   <translation>变化的量</translation>
  </message>
  <message>
   <source>With</source>
   <translation>随</translation>
  </message>
  <message>
   <source>The shares change too, and the slopes and labels allow for that.</source>
   <translation>占比也随之变化，斜率和标签已考虑到这一点。</translation>
  </message>
  <message>
   <source>Each change is with the other adjusters held equal.</source>
   <translation>每个变化都是在其他协变量不变时的变化。</translation>
  </message>
  <message>
   <source>Cut-off, by {name}</source>
   <translation>按 {name} 的界值</translation>
  </message>
  <message>
   <source>Share of {name}</source>
   <translation>{name} 的占比</translation>
  </message>
  <message>
   <source>Cut-off {below} | {above}</source>
   <translation>界值 {below} | {above}</translation>
  </message>
  <message>
   <source>The shares differ by {name} (χ² = {chi:.1f}, df = {freedom}, {p}).</source>
   <translation>占比随 {name} 而不同（χ² = {chi:.1f}，df = {freedom}，{p}）。</translation>
  </message>
  <message>
   <source>There is no good evidence that the shares differ by {name} (χ² = {chi:.1f}, df = {freedom}, {p}).</source>
   <translation>没有充分证据表明占比随 {name} 而不同（χ² = {chi:.1f}，df = {freedom}，{p}）。</translation>
  </message>
  <message>
   <source>The test is of the components, before they were joined.</source>
   <translation>该检验针对合并之前的各分量。</translation>
  </message>
  <message>
   <source>These are this table's own shares, with 95% intervals. The labels follow the saved model's.</source>
   <translation>这些是此表自身的占比及其 95% 区间。标签则依据已保存模型的占比。</translation>
  </message>
  <message>
   <source>Each group is taken to be the same in every level. The shares allow for the overlap.</source>
   <translation>假定每一组在各水平中都相同。占比已考虑各组的重叠。</translation>
  </message>
  <message>
   <source>Rows that are set apart are not counted.</source>
   <translation>单列出来的行不计入。</translation>
  </message>
  <message>
   <source>The controls ({count:,.0f}) help to place their groups and have labels, but do not count in the shares.</source>
   <translation>对照（{count:,.0f} 行）帮助确定所在组的位置，也有标签，但不计入占比。</translation>
  </message>
  <message>
   <source>Each column was fitted on its own in each level of {name}.</source>
   <translation>每一列在 {name} 的每个水平内分别拟合。</translation>
  </message>
  <message>
   <source>Each column was fitted on its own.</source>
   <translation>每一列分别拟合。</translation>
  </message>
  <message>
   <source>Each level of {name} was fitted on its own.</source>
   <translation>{name} 的每个水平分别拟合。</translation>
  </message>
  <message>
   <source>The number of groups, {k}, was set by hand.</source>
   <translation>组数 {k} 是手动设定的。</translation>
  </message>
  <message>
   <source>The levels have the number of groups and the shape with the lowest BIC in total.</source>
   <translation>各水平采用总 BIC 最低的组数和形状。</translation>
  </message>
  <message>
   <source>Groups are matched by the order of their means.</source>
   <translation>各组按均值的顺序对应。</translation>
  </message>
  <message>
   <source>Each group is matched to the nearest in the level before.</source>
   <translation>每组对应前一水平中最近的组。</translation>
  </message>
  <message>
   <source>These were fitted again by hand: {names}.</source>
   <translation>这些经人工重新拟合：{names}。</translation>
  </message>
  <message>
   <source>There is some doubt about {some} of the {count} fits.</source>
   <translation>{count} 个拟合中有 {some} 个存疑。</translation>
  </message>
  <message>
   <source>{some} of the {count} could not be fitted.</source>
   <translation>{count} 个中有 {some} 个无法拟合。</translation>
  </message>
  <message>
   <source>Further warnings: {count}. Each fit shows its own in Watch.</source>
   <translation>另有警告：{count} 条。各拟合的警告见“观察”。</translation>
  </message>
  <message>
   <source>? marks a doubtful fit. The verdict says why.</source>
   <translation>? 标出存疑的拟合，原因见结论。</translation>
  </message>
  <message>
   <source>There are no standard errors, since the fit has not converged.</source>
   <translation>拟合尚未收敛，因此没有标准误。</translation>
  </message>
  <message>
   <source>There are no standard errors, since a group has collapsed.</source>
   <translation>有一个组已坍缩，因此没有标准误。</translation>
  </message>
  <message>
   <source>There are no standard errors: quite different parameters fit these rows almost equally well.</source>
   <translation>没有标准误：相差很大的参数对这些行拟合得几乎一样好。</translation>
  </message>
  <message>
   <source>With over {most} parameters, standard errors are worked out only on request.</source>
   <translation>参数超过 {most} 个时，只在需要时才计算标准误。</translation>
  </message>
  <message>
   <source>Your threshold</source>
   <translation>你的阈值</translation>
  </message>
  <message>
   <source>Under {certainty:.0%} sure</source>
   <translation>把握低于 {certainty:.0%}</translation>
  </message>
  <message>
   <source>Sensitivity</source>
   <translation>灵敏度</translation>
  </message>
  <message>
   <source>Specificity</source>
   <translation>特异度</translation>
  </message>
  <message>
   <source>Error rate</source>
   <translation>错误率</translation>
  </message>
  <message>
   <source>The rates are what the model expects if values above the line are called positive.</source>
   <translation>这些比率是把高于此线的值判为阳性时模型的预期。</translation>
  </message>
  <message>
   <source>This cut-off is for the overall shares. Each level's labels follow its own, under Shares by level.</source>
   <translation>此界值对应总体占比。各水平的标签依据其自己的界值，见“各水平的占比”。</translation>
  </message>
  <message>
   <source>They leave the background out.</source>
   <translation>其中不含背景。</translation>
  </message>
  <message>
   <source>Resamples that collapsed or did not converge ({failed}) were used for the shares only.</source>
   <translation>坍缩或未收敛的重抽样（{failed} 次）仅用于占比。</translation>
  </message>
  <message>
   <source>Resamples that collapsed or did not converge ({failed}) were left out.</source>
   <translation>坍缩或未收敛的重抽样（{failed} 次）已略去。</translation>
  </message>
  <message>
   <source>The shares and the counts are this table's own, and the rest is the saved model's. Brackets give 95% intervals, which take the saved groups as exact.</source>
   <translation>占比和行数来自此表，其余来自已保存的模型。括号内为 95% 区间，它把已保存的各组视为准确无误。</translation>
  </message>
  <message>
   <source>Brackets give 95% intervals, from the standard errors.</source>
   <translation>括号内是由标准误得出的 95% 区间。</translation>
  </message>
  <message>
   <source>Brackets give 95% intervals from {count} bootstrap resamples.</source>
   <translation>括号内为 {count} 次自助重抽样给出的 95% 区间。</translation>
  </message>
  <message>
   <source>A cut-off did not exist in {count} of them.</source>
   <translation>其中 {count} 次不存在某个界值。</translation>
  </message>
  <message>
   <source>A group of under {rows} rows has one only for its share.</source>
   <translation>不足 {rows} 行的组只给出占比的区间。</translation>
  </message>
  <message>
   <source>A figure at the edge of its range, such as a probability of 0, has none.</source>
   <translation>位于取值范围边缘的数值（如概率为 0）没有区间。</translation>
  </message>
  <message>
   <source>no fitted row has a value to compare with</source>
   <translation>参与拟合的行都没有可供比较的值</translation>
  </message>
  <message>
   <source>{accuracy:.1%} right, ARI {ari:z.2f}</source>
   <translation>正确率 {accuracy:.1%}，ARI {ari:z.2f}</translation>
  </message>
  <message>
   <source>ARI {ari:z.2f}</source>
   <translation>ARI {ari:z.2f}</translation>
  </message>
  <message>
   <source>{method} against {name}: {scores}</source>
   <translation>{method} 对照 {name}：{scores}</translation>
  </message>
  <message>
   <source>Row</source>
   <translation>行</translation>
  </message>
  <message>
   <source>Degrees of freedom of the t distributions</source>
   <translation>t 分布的自由度</translation>
  </message>
  <message>
   <source>SD of {name} within a subject</source>
   <translation>{name} 的个体内标准差</translation>
  </message>
  <message>
   <source>Power of {name}</source>
   <translation>{name} 的幂</translation>
  </message>
  <message>
   <source>asinh cofactor of {name}</source>
   <translation>{name} 的 asinh 系数</translation>
  </message>
  <message>
   <source>Each group is one or more components, with their own shares</source>
   <translation>每组由一个或多个分量组成，各有占比</translation>
  </message>
  <message>
   <source>Each group is a component with its own share</source>
   <translation>每组是一个有自己占比的分量</translation>
  </message>
  <message>
   <source>Assumes</source>
   <translation>假设</translation>
  </message>
  <message>
   <source>Groups are round and alike in size</source>
   <translation>各组为圆形，大小相近</translation>
  </message>
  <message>
   <source>Assignment</source>
   <translation>分配</translation>
  </message>
  <message>
   <source>Soft: each row has a probability of each group</source>
   <translation>软分配：每行有属于各组的概率</translation>
  </message>
  <message>
   <source>Hard: each row goes to the nearest centre</source>
   <translation>硬分配：每行归最近的中心</translation>
  </message>
  <message>
   <source>Update</source>
   <translation>更新</translation>
  </message>
  <message>
   <source>Shares, means, covariances ({count} numbers)</source>
   <translation>占比、均值和协方差（{count} 个数）</translation>
  </message>
  <message>
   <source>Centres only ({count} numbers)</source>
   <translation>仅中心（{count} 个数）</translation>
  </message>
  <message>
   <source>Optimises</source>
   <translation>优化目标</translation>
  </message>
  <message>
   <source>Log-likelihood, up to {value:.2f}</source>
   <translation>对数似然，升至 {value:.2f}</translation>
  </message>
  <message>
   <source>Squared distance, down to {value}</source>
   <translation>距离平方和，降至 {value}</translation>
  </message>
  <message>
   <source>Cluster shape</source>
   <translation>簇的形状</translation>
  </message>
  <message>
   <source>Round, with straight borders</source>
   <translation>圆形，边界为直线</translation>
  </message>
  <message>
   <source>Stops</source>
   <translation>停止</translation>
  </message>
  <message>
   <source>When no centre moves: at iteration {count}.</source>
   <translation>中心不再移动时：共移动 {count} 次。</translation>
  </message>
  <message>
   <source>Against “{name}”</source>
   <translation>对照 {name}</translation>
  </message>
  <message>
   <source>one group</source>
   <translation>一个组</translation>
  </message>
  <message>
   <source>{k} groups, “{shape}”</source>
   <translation>{k} 个组，“{shape}”</translation>
  </message>
  <message>
   <source>{model} with {parts}</source>
   <translation>{model}，含{parts}</translation>
  </message>
  <message>
   <source>{groups}, so far.</source>
   <translation>目前是{groups}。</translation>
  </message>
  <message>
   <source>The comparison is not finished.</source>
   <translation>比较尚未完成。</translation>
  </message>
  <message>
   <source>Every model collapsed, so none can be chosen.</source>
   <translation>所有模型都坍缩了，无法选择。</translation>
  </message>
  <message>
   <source>{criterion} chooses {model}.</source>
   <translation>{criterion} 选择了{model}。</translation>
  </message>
  <message>
   <source>A skewed or curved group can be counted as several.</source>
   <translation>偏斜或弯曲的组可能被算作几个。</translation>
  </message>
  <message>
   <source>{model} ({gap:.1f} behind)</source>
   <translation>{model}（落后 {gap:.1f}）</translation>
  </message>
  <message>
   <source>Too close to rule out: {rivals}.</source>
   <translation>差距太小，不能排除：{rivals}。</translation>
  </message>
  <message>
   <source>The best fit with another number is {gap:.0f} points behind.</source>
   <translation>其他数目的最佳拟合落后 {gap:.0f} 分。</translation>
  </message>
  <message>
   <source>Models that scored better ({count}) were set aside: in each, a group had shrunk onto tied values or a few rows.</source>
   <translation>评分更好的 {count} 个模型已被排除：它们各有一组收缩到相同的取值或少数几行上。</translation>
  </message>
  <message>
   <source>No more than {k} were tried, so there may be more.</source>
   <translation>最多只尝试了 {k} 个，因此可能还有更多。</translation>
  </message>
  <message>
   <source>No fewer than {k} were tried, so there may be fewer.</source>
   <translation>最少只尝试到 {k} 个，因此可能更少。</translation>
  </message>
  <message>
   <source>Every model with more components collapsed, so more groups are not ruled out.</source>
   <translation>分量更多的模型全部坍缩，因此不能排除有更多的组。</translation>
  </message>
  <message>
   <source>This model does not describe these data.</source>
   <translation>这个模型不能描述这些数据。</translation>
  </message>
  <message>
   <source>{groups}, as you joined the components.</source>
   <translation>{groups}，由您合并分量而得。</translation>
  </message>
  <message>
   <source>{groups}, as you chose.</source>
   <translation>{groups}，由您选定。</translation>
  </message>
  <message>
   <source>{groups}, with shares of {shares}.</source>
   <translation>{groups}，占比分别为 {shares}。</translation>
  </message>
  <message>
   <source>Their number was set by hand; Find would test it.</source>
   <translation>组数是手动设定的；“查找”可以检验它。</translation>
  </message>
  <message>
   <source>The program's own answer was: {answer}</source>
   <translation>程序自己的结论是：{answer}</translation>
  </message>
  <message>
   <source>{more} components fit better than {k} by more than chance explains ({p}, from {count} simulated tables). That can mean another group, or a group that is not normal.</source>
   <translation>{more} 个分量比 {k} 个拟合得更好，且不能用偶然解释（{p}，基于 {count} 个模拟表格）。这可能意味着还有一组，也可能是某组不服从正态分布。</translation>
  </message>
  <message>
   <source>The data give no good evidence for {more} components over {k} ({p}, from {count} simulated tables). That does not prove that there are only {k}.</source>
   <translation>数据没有充分证据支持 {more} 个分量优于 {k} 个（{p}，基于 {count} 个模拟表格）。这并不证明只有 {k} 个。</translation>
  </message>
  <message>
   <source>The held parameters stayed held in both models.</source>
   <translation>已固定的参数在两个模型中都保持固定。</translation>
  </message>
  <message>
   <source>The held parameters were let go in both models.</source>
   <translation>已固定的参数在两个模型中都被放开。</translation>
  </message>
  <message>
   <source>Yes, as far as single columns show: each is spread as the model predicts.</source>
   <translation>就单列来看，拟合良好：每一列的分布都与模型的预测相符。</translation>
  </message>
  <message>
   <source>Not fully. The values of {names} are not spread as the model predicts ({p}). Its means and shares may be off: try another scale, heavy tails or more groups.</source>
   <translation>不完全吻合。{names}的分布与模型的预测不符（{p}）。其均值和占比可能有偏差：请尝试其他尺度、厚尾或更多的组。</translation>
  </message>
  <message>
   <source>others</source>
   <translation>其他列</translation>
  </message>
  <message>
   <source>A random {count:,} rows were checked.</source>
   <translation>检查的是随机抽取的 {count:,} 行。</translation>
  </message>
  <message>
   <source>The counts in {name} differ from what the model expects (χ² test, {p}).</source>
   <translation>{name} 的计数与模型的预期不符（χ² 检验，{p}）。</translation>
  </message>
  <message>
   <source>The counts in {name} are about what the model expects (χ² test, {p}).</source>
   <translation>{name} 的计数与模型的预期大致相符（χ² 检验，{p}）。</translation>
  </message>
  <message>
   <source>No other start reached this fit ({starts} were tried), so a better one may have been missed.</source>
   <translation>没有别的初值到达这个拟合（共尝试 {starts} 个），因此可能漏掉了更好的拟合。</translation>
  </message>
  <message>
   <source>A worksheet is of plain normal components, on rows with no gaps, counts, limits or roles.</source>
   <translation>演算表只适用于普通的正态分量，各行不能有空缺、频数、界限或其他角色。</translation>
  </message>
  <message>
   <source>A worksheet takes one column and up to 4 groups, or two and up to 3, of any shape or a shared one.</source>
   <translation>演算表适用于一列至多 4 组，或两列至多 3 组，形状为任意或共用。</translation>
  </message>
  <message>
   <source>A worksheet takes at most {most:,} rows.</source>
   <translation>演算表最多 {most:,} 行。</translation>
  </message>
  <message>
   <source>πN is a component's share times its density, p their sum, and γ = πN / p. Then π = Σγ / n and μ = Σγx / Σγ. dx is x less the new mean.</source>
   <translation>πN 是分量的占比乘以其密度，p 是它们的和，γ = πN / p。于是 π = Σγ / n，μ = Σγx / Σγ。dx 是 x 减去新的均值。</translation>
  </message>
  <message>
   <source>The variance is shared: all Σγdx² together, over n.</source>
   <translation>方差是共用的：所有 Σγdx² 之和除以 n。</translation>
  </message>
  <message>
   <source>The variance is Σγdx² / Σγ.</source>
   <translation>方差是 Σγdx² / Σγ。</translation>
  </message>
  <message>
   <source>The new parameters</source>
   <translation>新的参数</translation>
  </message>
  <message>
   <source>A worksheet can have from 1 to {most} variants.</source>
   <translation>演算表可以有 1 至 {most} 个变体。</translation>
  </message>
  <message>
   <source>Exercise</source>
   <translation>习题</translation>
  </message>
  <message>
   <source>Key</source>
   <translation>答案</translation>
  </message>
  <message>
   <source>Bars are 95% intervals.</source>
   <translation>误差线为 95% 区间。</translation>
  </message>
  <message>
   <source>Each group's median and middle 68%, which for a normal distribution are its mean and one SD each way.</source>
   <translation>各组的中位数和中间 68%；对正态分布而言，即均值及上下各一个标准差。</translation>
  </message>
  <message>
   <source>Hollow points are of doubtful fits.</source>
   <translation>空心点来自存疑的拟合。</translation>
  </message>
  <message>
   <source>Share, %</source>
   <translation>占比，%</translation>
  </message>
  <message>
   <source>{name}, %</source>
   <translation>{name}（%）</translation>
  </message>
  <message>
   <source>Share of group {name}, %</source>
   <translation>第 {name} 组的占比（%）</translation>
  </message>
  <message>
   <source>{criterion} (lower is better)</source>
   <translation>{criterion}（越低越好）</translation>
  </message>
  <message>
   <source>Others</source>
   <translation>其他</translation>
  </message>
  <message>
   <source>Number of groups</source>
   <translation>组数</translation>
  </message>
  <message>
   <source>Models that are far behind are not drawn.</source>
   <translation>远远落后的模型未画出。</translation>
  </message>
  <message>
   <source>No outcome can be compared.</source>
   <translation>没有可比较的结局。</translation>
  </message>
  <message>
   <source>The line through a mean is its 95% interval.</source>
   <translation>穿过均值的线是其 95% 置信区间。</translation>
  </message>
  <message>
   <source>% of the group</source>
   <translation>占该组的百分比</translation>
  </message>
  <message>
   <source>No predictor has an odds ratio to show.</source>
   <translation>没有可显示优势比的预测变量。</translation>
  </message>
  <message>
   <source>Bands and bars are 95% intervals.</source>
   <translation>色带和误差线为 95% 置信区间。</translation>
  </message>
  <message>
   <source>The other predictors are held at their averages.</source>
   <translation>其他预测变量固定在其平均水平。</translation>
  </message>
  <message>
   <source>Each dot is the share among rows with similar values.</source>
   <translation>每个圆点是取值相近的各行中的占比。</translation>
  </message>
  <message>
   <source>Columns, best separating first</source>
   <translation>各列，按区分能力由强到弱</translation>
  </message>
  <message>
   <source>SDs from the overall mean</source>
   <translation>与总体均值相差的标准差数</translation>
  </message>
  <message>
   <source>A band reaches one SD above and below its group's mean.</source>
   <translation>色带为该组均值上下各一个标准差。</translation>
  </message>
  <message>
   <source>SDs from the overall centre</source>
   <translation>与总体中心相差的标准差数</translation>
  </message>
  <message>
   <source>A band holds the middle 68% of its group.</source>
   <translation>色带包含该组中间的 68%。</translation>
  </message>
  <message>
   <source>Variance that lies between the groups (%)</source>
   <translation>组间方差所占比例（%）</translation>
  </message>
  <message>
   <source>{count} of the {total} columns are shown.</source>
   <translation>显示了 {total} 列中的 {count} 列。</translation>
  </message>
  <message>
   <source>Mean answer</source>
   <translation>平均回答</translation>
  </message>
  <message>
   <source>Probability of “{answer}”</source>
   <translation>回答“{answer}”的概率</translation>
  </message>
  <message>
   <source>Expected</source>
   <translation>期望值</translation>
  </message>
  <message>
   <source>Where the mixture fits, the points follow the line.</source>
   <translation>混合模型拟合良好之处，各点贴近直线。</translation>
  </message>
  <message>
   <source>Where the model fits, the points stay in the band. Red points lie outside it.</source>
   <translation>模型吻合时，各点位于色带内。红点落在色带之外。</translation>
  </message>
  <message>
   <source>Observed</source>
   <translation>观测值</translation>
  </message>
  <message>
   <source>Each bar hangs from the expected number of rows. Where the model fits, it ends near 0.</source>
   <translation>每根柱子从预期行数处垂下。模型拟合得好时，柱子的下端接近 0。</translation>
  </message>
  <message>
   <source>Square root of the rows</source>
   <translation>行数的平方根</translation>
  </message>
  <message>
   <source>{groups}: area {area:.3f}</source>
   <translation>{groups}：面积 {area:.3f}</translation>
  </message>
  <message>
   <source>1 − specificity</source>
   <translation>1 − 特异度</translation>
  </message>
  <message>
   <source>The dot is the cut-off. The curve is what the model expects, and was not checked against known groups.</source>
   <translation>圆点是界值。曲线是模型的预期，并未用已知分组验证。</translation>
  </message>
  <message>
   <source>Median of {name}</source>
   <translation>{name} 的中位数</translation>
  </message>
  <message>
   <source>Scale parameter of {name}</source>
   <translation>{name} 的尺度参数</translation>
  </message>
  <message>
   <source>Slope with {name}</source>
   <translation>随 {name} 的斜率</translation>
  </message>
  <message>
   <source>SD on the fitted scale</source>
   <translation>拟合尺度上的标准差</translation>
  </message>
  <message>
   <source>tolerance</source>
   <translation>容差</translation>
  </message>
  <message>
   <source>Change in the parameters</source>
   <translation>参数的变化量</translation>
  </message>
  <message>
   <source>1 Start</source>
   <translation>1 初始化</translation>
  </message>
  <message>
   <source>2 E-step</source>
   <translation>2 E 步</translation>
  </message>
  <message>
   <source>3 M-step</source>
   <translation>3 M 步</translation>
  </message>
  <message>
   <source>4 Repeat</source>
   <translation>4 重复</translation>
  </message>
  <message>
   <source>5 Label</source>
   <translation>5 标注</translation>
  </message>
  <message>
   <source>Guess each component's share, and its probability p of each answer a.</source>
   <translation>先猜测每个分量的占比，以及它给出每个答案 a 的概率 p。</translation>
  </message>
  <message>
   <source>Guess each component's share, and its rate λ. A row's count y is expected to be λ times its exposure t.</source>
   <translation>先猜每个分量的占比和率 λ。一行的计数 y 的期望是 λ 乘以其暴露量 t。</translation>
  </message>
  <message>
   <source>Guess each component's share, mean and SD. A subject's rows y scatter by s about its own curve.</source>
   <translation>先猜每个分量的占比、均值和标准差。个体的各行 y 围绕它自己的曲线散布，标准差为 s。</translation>
  </message>
  <message>
   <source>Guess each component's share, its SD, and its line, with the slope b along the adjuster z.</source>
   <translation>先猜测每个分量的占比、标准差和直线，b 是沿协变量 z 的斜率。</translation>
  </message>
  <message>
   <source>Guess each component's share, mean and SD. A row's own error e widens the SD for it.</source>
   <translation>先猜测每个分量的占比、均值和标准差。每行自身的误差 e 会加大它的标准差。</translation>
  </message>
  <message>
   <source>Guess each component's share, mean and SD.</source>
   <translation>先猜测每个分量的占比、均值和标准差。</translation>
  </message>
  <message>
   <source>These are component {group}'s, for {name}.</source>
   <translation>下面是分量 {group} 在 {name} 上的数值。</translation>
  </message>
  <message>
   <source>Work out each row's responsibilities: the probability that each component made it. This is component {group}'s, for row {row} ({cells}).</source>
   <translation>计算每行的响应度，即它来自各分量的后验概率。下面是分量 {group} 对第 {row} 行（{cells}）的响应度。</translation>
  </message>
  <message>
   <source>Refit each component, with each row weighted by its responsibility.</source>
   <translation>以响应度为各行的权重，重新拟合每个分量。</translation>
  </message>
  <message>
   <source>A probability is the weighted fraction that gave the answer.</source>
   <translation>概率就是给出该答案的加权比例。</translation>
  </message>
  <message>
   <source>A rate is the weighted events over the weighted exposure.</source>
   <translation>率是加权的事件数除以加权的暴露量。</translation>
  </message>
  <message>
   <source>Far rows count for less.</source>
   <translation>远处的行权重较小。</translation>
  </message>
  <message>
   <source>The scale bends too, if that helps.</source>
   <translation>如果有帮助，尺度也会随之弯曲。</translation>
  </message>
  <message>
   <source>Imprecise rows count for less.</source>
   <translation>不精确的行权重较小。</translation>
  </message>
  <message>
   <source>A line is a weighted least-squares fit.</source>
   <translation>直线由加权最小二乘法拟合。</translation>
  </message>
  <message>
   <source>The shape's rule is kept, and so is anything held.</source>
   <translation>形状的约束和已固定的参数保持不变。</translation>
  </message>
  <message>
   <source>Repeat until the gain still to come is under the tolerance ε. The likelihood never falls.</source>
   <translation>重复，直到剩余的增益小于容差 ε。似然从不下降。</translation>
  </message>
  <message>
   <source>Repeat until no parameter moves by the tolerance ε. The likelihood never falls.</source>
   <translation>重复，直到没有参数的变动达到容差 ε。似然从不下降。</translation>
  </message>
  <message>
   <source>Tick Half-steps to see the E-step and the M-step apart.</source>
   <translation>勾选“半步”可以分别观察 E 步和 M 步。</translation>
  </message>
  <message>
   <source>Give each row to the group with the highest responsibility. This is row {row} ({cells}).</source>
   <translation>把每行归入响应度最大的组。下面是第 {row} 行（{cells}）。</translation>
  </message>
  <message>
   <source>The plot as shown</source>
   <translation>当前显示的图形</translation>
  </message>
  <message>
   <source>A strip of iterations</source>
   <translation>多次迭代的组图</translation>
  </message>
  <message>
   <source>Profile of the answers</source>
   <translation>回答的剖面</translation>
  </message>
  <message>
   <source>ROC curve</source>
   <translation>ROC 曲线</translation>
  </message>
  <message>
   <source>Against the adjuster</source>
   <translation>对协变量作图</translation>
  </message>
  <message>
   <source>Counts of events</source>
   <translation>事件计数</translation>
  </message>
  <message>
   <source>Rootogram</source>
   <translation>悬挂根图</translation>
  </message>
  <message>
   <source>Shares by predictor</source>
   <translation>占比随预测变量的变化</translation>
  </message>
  <message>
   <source>This is K-Means, from EM's first means.</source>
   <translation>这就是从 EM 的初始均值出发的 K-Means。</translation>
  </message>
  <message>
   <source>This is EM. Give up its three freedoms, and it becomes K-Means.</source>
   <translation>这是 EM。放弃它的三种自由，它就成为 K-Means。</translation>
  </message>
  <message>
   <source>With round and equal shapes, every border is straight.</source>
   <translation>形状为相同的圆时，每条边界都是直的。</translation>
  </message>
  <message>
   <source>This lies between EM and K-Means.</source>
   <translation>这介于 EM 与 K-Means 之间。</translation>
  </message>
  <message>
   <source>Too few rows have every cell filled.</source>
   <translation>各单元格都有数值的行太少。</translation>
  </message>
  <message>
   <source>Here the groups are normal and free, and every row is a plain value of one table.</source>
   <translation>这里各组都是无约束的正态分布，每行都按同一表格中的普通数值处理。</translation>
  </message>
  <message>
   <source>Run again from the start: its iteration {i} of {total}</source>
   <translation>从初值重新运行：第 {i} 次迭代，共 {total} 次</translation>
  </message>
  <message>
   <source>E: it touches</source>
   <translation>E：相切</translation>
  </message>
  <message>
   <source>M: its top</source>
   <translation>M：其顶点</translation>
  </message>
  <message>
   <source>M-step</source>
   <translation>M 步</translation>
  </message>
  <message>
   <source>The start breaks the Shape's rule, or a group is at its narrowest, so this step misses the bound's top.</source>
   <translation>初值不符合形状的约束，或某组已达到最窄，因此这一步没有到达下界的顶点。</translation>
  </message>
  <message>
   <source>The E-step raises the bound until it touches the log-likelihood. It is never above it.</source>
   <translation>E 步把下界抬高，直到它碰到对数似然。下界从不高于对数似然。</translation>
  </message>
  <message>
   <source>The M-step goes to the bound's top. The log-likelihood is at least as high there, so it cannot fall.</source>
   <translation>M 步走到下界的顶点。那里的对数似然至少同样高，所以它不会下降。</translation>
  </message>
  <message>
   <source>The bound is far narrower than the curve, as it is where groups overlap: EM creeps.</source>
   <translation>下界比曲线窄得多，各组重叠时就是如此：EM 收敛很慢。</translation>
  </message>
  <message>
   <source>Gain in log-likelihood</source>
   <translation>对数似然的增量</translation>
  </message>
  <message>
   <source>EM has stopped moving.</source>
   <translation>EM 已不再移动。</translation>
  </message>
  <message>
   <source>Along this step (1 is where it ends)</source>
   <translation>沿这一步的方向（1 是其终点）</translation>
  </message>
  <message>
   <source>The tails and the scales are held along the line.</source>
   <translation>沿这条线，尾部和尺度保持不变。</translation>
  </message>
  <message>
   <source>EM's lower bound</source>
   <translation>EM 的下界</translation>
  </message>
  <message>
   <source>The climb in iteration {number}</source>
   <translation>第 {number} 次迭代的攀升</translation>
  </message>
  <message>
   <source>Worked out on {count:,} of the {total:,} rows.</source>
   <translation>根据 {total:,} 行中的 {count:,} 行计算。</translation>
  </message>
  <message>
   <source>Mean of component {name}, {column}</source>
   <translation>分量 {name} 的均值，{column}</translation>
  </message>
  <message>
   <source>SD of component {name}, {column}</source>
   <translation>分量 {name} 的标准差，{column}</translation>
  </message>
  <message>
   <source>Share of component {name}</source>
   <translation>分量 {name} 的占比</translation>
  </message>
  <message>
   <source>Running EM from every start</source>
   <translation>正在从每个初值运行 EM</translation>
  </message>
  <message>
   <source>Lower top: {score:.1f}</source>
   <translation>较低的峰：{score:.1f}</translation>
  </message>
  <message>
   <source>Highest top: {score:.1f}</source>
   <translation>最高的峰：{score:.1f}</translation>
  </message>
  <message>
   <source>Other tops</source>
   <translation>其他峰</translation>
  </message>
  <message>
   <source>Each start has the colour of the top that EM takes it to.</source>
   <translation>每个初值的颜色对应 EM 把它带到的峰。</translation>
  </message>
  <message>
   <source>Pale starts end below the mirror.</source>
   <translation>浅色初值的终点在镜线下方。</translation>
  </message>
  <message>
   <source>Blank starts had not settled.</source>
   <translation>空白初值尚未稳定。</translation>
  </message>
  <message>
   <source>Stronger colour is a higher log-likelihood.</source>
   <translation>颜色越鲜明，对数似然越高。</translation>
  </message>
  <message>
   <source>The contours hold the other parameters at the run's start; EM moves them too.</source>
   <translation>等高线把其他参数固定在本次运行的初值；EM 也会移动它们。</translation>
  </message>
  <message>
   <source>The other parameters are held at this iteration's, so the map shifts as EM moves them.</source>
   <translation>其他参数固定为本次迭代的值，所以 EM 移动它们时，地形也随之变化。</translation>
  </message>
  <message>
   <source>Across the diagonal the two components swap names: the same fits, in a mirror.</source>
   <translation>对角线两侧，两个分量互换名称：是同样的拟合，互为镜像。</translation>
  </message>
  <message>
   <source>The map is drawn for fits of up to {most} columns.</source>
   <translation>地形图只为至多 {most} 列的拟合绘制。</translation>
  </message>
  <message>
   <source>EM's path</source>
   <translation>EM 的路径</translation>
  </message>
  <message>
   <source>Now</source>
   <translation>当前</translation>
  </message>
  <message>
   <source>mirror</source>
   <translation>镜线</translation>
  </message>
  <message>
   <source>The landscape</source>
   <translation>似然地形</translation>
  </message>
  <message>
   <source>Fit first, and this view follows the run.</source>
   <translation>请先拟合，此视图会跟随运行。</translation>
  </message>
  <message>
   <source>EM done; K-Means move {count}</source>
   <translation>EM 已结束；K-Means 第 {count} 次移动</translation>
  </message>
  <message>
   <source>Iteration {i} of {total}: M-step</source>
   <translation>迭代 {i} / {total}：M 步</translation>
  </message>
  <message>
   <source>Iteration {i} of {total}: E-step</source>
   <translation>迭代 {i} / {total}：E 步</translation>
  </message>
  <message>
   <source>Iteration {i} of {total}</source>
   <translation>迭代 {i} / {total}</translation>
  </message>
  <message>
   <source>That bin width would give over {most:,} bars. Type a larger one.</source>
   <translation>该组距会产生超过 {most:,} 个条形。请输入更大的值。</translation>
  </message>
  <message>
   <source>past a limit</source>
   <translation>超出界限</translation>
  </message>
  <message>
   <source>Each thin line is a subject.</source>
   <translation>每条细线是一个个体。</translation>
  </message>
  <message>
   <source>Only some of the {count:,} are drawn.</source>
   <translation>{count:,} 个个体中只画出了一部分。</translation>
  </message>
  <message>
   <source>A band holds 95% of its group.</source>
   <translation>色带包含该组的 95%。</translation>
  </message>
  <message>
   <source>The lines give the rows that each group is expected to have in a bar.</source>
   <translation>折线是各组在每根柱子中的预期行数。</translation>
  </message>
  <message>
   <source>The last bar holds every count from {count:,.0f}.</source>
   <translation>最后一根柱子包含 {count:,.0f} 及以上的所有计数。</translation>
  </message>
  <message>
   <source>Tails</source>
   <translation>尾部</translation>
  </message>
  <message>
   <source>Tinted regions</source>
   <translation>区域着色</translation>
  </message>
  <message>
   <source>Uncertainty</source>
   <translation>不确定性</translation>
  </message>
  <message>
   <source>Histogram</source>
   <translation>直方图</translation>
  </message>
  <message>
   <source>Rows past a limit or set apart</source>
   <translation>超出界限或单列的行</translation>
  </message>
  <message>
   <source>Bands</source>
   <translation>分布带</translation>
  </message>
  <message>
   <source>Error bars</source>
   <translation>误差线</translation>
  </message>
  <message>
   <source>Density contours</source>
   <translation>密度等高线</translation>
  </message>
  <message>
   <source>Shapes as well as colours</source>
   <translation>同时用形状和颜色区分</translation>
  </message>
  <message>
   <source>True groups</source>
   <translation>真实组</translation>
  </message>
  <message>
   <source>Boundaries and cut-offs</source>
   <translation>边界和界值</translation>
  </message>
  <message>
   <source>Sum of the curves</source>
   <translation>各曲线之和</translation>
  </message>
  <message>
   <source>Each group's curve or outline</source>
   <translation>各组的曲线或轮廓</translation>
  </message>
  <message>
   <source>Known groups</source>
   <translation>已知分组</translation>
  </message>
  <message>
   <source>Responsibility curves</source>
   <translation>响应度曲线</translation>
  </message>
  <message>
   <source>Trails</source>
   <translation>轨迹</translation>
  </message>
  <message>
   <source>Trails at the end too</source>
   <translation>结束时也显示轨迹</translation>
  </message>
  <message>
   <source>K-Means borders</source>
   <translation>K-Means 边界</translation>
  </message>
  <message>
   <source>K-Means circles</source>
   <translation>K-Means 圆</translation>
  </message>
  <message>
   <source>Rows where K-Means disagrees</source>
   <translation>K-Means 不一致的行</translation>
  </message>
  <message>
   <source>Means</source>
   <translation>均值</translation>
  </message>
  <message>
   <source>K-Means centres</source>
   <translation>K-Means 中心</translation>
  </message>
  <message>
   <source>EM boundary</source>
   <translation>EM 边界</translation>
  </message>
  <message>
   <source>K-Means centre</source>
   <translation>K-Means 中心</translation>
  </message>
  <message>
   <source>K-Means border</source>
   <translation>K-Means 边界</translation>
  </message>
  <message>
   <source>They disagree</source>
   <translation>两者不一致</translation>
  </message>
  <message>
   <source>Without the errors</source>
   <translation>扣除误差后</translation>
  </message>
  <message>
   <source>In each bar, the last answer has the strongest colour.</source>
   <translation>每根条形中，最后一个回答颜色最浓。</translation>
  </message>
  <message>
   <source>Each point is a subject.</source>
   <translation>每个点是一个个体。</translation>
  </message>
  <message>
   <source>Error bars reach one SD each way.</source>
   <translation>误差线向两侧各延伸一个标准差。</translation>
  </message>
  <message>
   <source>A dot's area shows how many rows lie on it: up to {count:,.0f}.</source>
   <translation>圆点的面积表示该处的行数：最多 {count:,.0f} 行。</translation>
  </message>
  <message>
   <source>Outlines</source>
   <translation>轮廓线</translation>
  </message>
  <message>
   <source>Ellipses</source>
   <translation>椭圆</translation>
  </message>
  <message>
   <source>{lines} hold 95% of each group.</source>
   <translation>{lines}包含每组的 95%。</translation>
  </message>
  <message>
   <source>{lines} hold 50% and 95% of each group.</source>
   <translation>{lines}包含每组的 50% 和 95%。</translation>
  </message>
  <message>
   <source>Rows are coloured from all {count} columns.</source>
   <translation>各行的颜色依据全部 {count} 列。</translation>
  </message>
  <message>
   <source>K-Means disagrees on too many rows to mark.</source>
   <translation>K-Means 不一致的行太多，未予标出。</translation>
  </message>
  <message>
   <source>In crowded views, rows where K-Means disagrees are dark grey.</source>
   <translation>点很密集时，K-Means 不一致的行显示为深灰色。</translation>
  </message>
  <message>
   <source>The curves and borders have the overall shares, and the rows' colours their own level's.</source>
   <translation>曲线和边界采用总体占比，各行的颜色采用其所在水平的占比。</translation>
  </message>
  <message>
   <source>Controls are not in the bars.</source>
   <translation>直方图不含对照。</translation>
  </message>
  <message>
   <source>The axes have the final scales, so this step's curves are drawn approximately.</source>
   <translation>坐标轴采用最终的尺度，因此这一步的曲线是近似画出的。</translation>
  </message>
  <message>
   <source>Rows were excluded by hand before fitting ({count:,}).</source>
   <translation>拟合前人工排除了 {count:,} 行。</translation>
  </message>
  <message>
   <source>A dotted block holds rows that are past a limit, or set apart.</source>
   <translation>虚线方块中是超出界限或单列的行。</translation>
  </message>
  <message>
   <source>A value that is an interval is drawn at its limit or its middle.</source>
   <translation>区间值画在其界限或中点处。</translation>
  </message>
  <message>
   <source>Rows with {name} are a group of their own, and are not drawn.</source>
   <translation>{name} 的行自成一组，图中未画出。</translation>
  </message>
  <message>
   <source>An empty cell is drawn at its column's centre.</source>
   <translation>空单元格绘在该列的中心位置。</translation>
  </message>
  <message>
   <source>A row is not drawn where its cell is empty.</source>
   <translation>某行的单元格为空时，该行在相应的图中不绘出。</translation>
  </message>
  <message>
   <source>Rows with an empty cell here ({count:,}) are not drawn.</source>
   <translation>在此处有空单元格的 {count:,} 行未绘出。</translation>
  </message>
  <message>
   <source>Count</source>
   <translation>计数</translation>
  </message>
  <message>
   <source>Count in a bar of average width</source>
   <translation>平均宽度条形中的计数</translation>
  </message>
  <message>
   <source>Density of the logarithm</source>
   <translation>对数的密度</translation>
  </message>
  <message>
   <source>Density on this scale</source>
   <translation>此尺度上的密度</translation>
  </message>
  <message>
   <source>Responsibility, 0 to 1</source>
   <translation>响应度，0 至 1</translation>
  </message>
  <message>
   <source>in group 2</source>
   <translation>属于第 2 组</translation>
  </message>
  <message>
   <source>? marks a doubtful fit.</source>
   <translation>? 标出存疑的拟合。</translation>
  </message>
  <message>
   <source>There are {count} panels, shown {most} at a time.</source>
   <translation>共有 {count} 个面板，每次显示 {most} 个。</translation>
  </message>
  <message>
   <source>{name}, power scale</source>
   <translation>{name}，幂尺度</translation>
  </message>
  <message>
   <source>{name}, asinh scale</source>
   <translation>{name}，asinh 尺度</translation>
  </message>
  <message>
   <source>{name}, adjusted</source>
   <translation>{name}（校正后）</translation>
  </message>
  <message>
   <source>Principal component {n} ({share:.0%})</source>
   <translation>主成分 {n}（{share:.0%}）</translation>
  </message>
  <message>
   <source>Mostly {names}</source>
   <translation>主要是 {names}</translation>
  </message>
  <message>
   <source>Mostly {names}, reversed</source>
   <translation>主要是 {names}（方向相反）</translation>
  </message>
  <message>
   <source>Separating direction {n}</source>
   <translation>分离方向 {n}</translation>
  </message>
  <message>
   <source>Across, in SDs</source>
   <translation>横向（标准差）</translation>
  </message>
  <message>
   <source>Up, in SDs</source>
   <translation>纵向（标准差）</translation>
  </message>
  <message>
   <source>{name}, adjusted for {others}</source>
   <translation>{name}（已校正 {others}）</translation>
  </message>
  <message>
   <source>Each bar is the probability of “{answer}”</source>
   <translation>每个条形是“{answer}”的概率</translation>
  </message>
  <message>
   <source>Each bar has the probabilities of the answers</source>
   <translation>每个条形给出各个回答的概率</translation>
  </message>
  <message>
   <source>{name} has negative values ({count:,}), such as {value:.12g}, though its others start at {least:.12g}.</source>
   <translation>{name} 含有负值（{count:,} 个），如 {value:.12g}，而其余值从 {least:.12g} 开始。</translation>
  </message>
  <message>
   <source>Each was fitted as a value below that limit, such as &lt;{limit:.12g}.</source>
   <translation>每个都按低于该界限的值拟合，如 &lt;{limit:.12g}。</translation>
  </message>
  <message>
   <source>Below a limit</source>
   <translation>低于界限</translation>
  </message>
  <message>
   <source>In {name}, the file's own labels say that {value} ({count:,} cells) is no answer.</source>
   <translation>在 {name} 中，文件自带的标签说明 {value}（{count:,} 个单元格）表示没有回答。</translation>
  </message>
  <message>
   <source>In {name}, {value} ({count:,} cells) stands clear of all the other values.</source>
   <translation>在 {name} 中，{value}（{count:,} 个单元格）远离所有其他值。</translation>
  </message>
  <message>
   <source>{name} holds {value}, as if a decimal point had slipped: its other values run from {low:.12g} to {high:.12g}.</source>
   <translation>{name} 含有 {value}，像是小数点错位：其余值在 {low:.12g} 到 {high:.12g} 之间。</translation>
  </message>
  <message>
   <source>{name} holds {value}, far from its other values, which run from {low:.12g} to {high:.12g}.</source>
   <translation>{name} 含有 {value}，远离其余值；其余值在 {low:.12g} 到 {high:.12g} 之间。</translation>
  </message>
  <message>
   <source>In {name}, “{word}” ({count:,} cells) stands for a value past a limit.</source>
   <translation>在 {name} 中，“{word}”（{count:,} 个单元格）表示超出界限的值。</translation>
  </message>
  <message>
   <source>In {name}, “{word}” ({count:,} cells) may mean not detected, or not measured.</source>
   <translation>在 {name} 中，“{word}”（{count:,} 个单元格）可能表示未检出，也可能表示未测量。</translation>
  </message>
  <message>
   <source>“{text}” in {source} marks values of {name} as limits ({count:,} cells).</source>
   <translation>{source} 中的“{text}”把 {name} 的值标记为界限（{count:,} 个单元格）。</translation>
  </message>
  <message>
   <source>They are limits</source>
   <translation>它们是界限</translation>
  </message>
  <message>
   <source>Each was fitted as a value past its limit.</source>
   <translation>每个都按超出其界限的值拟合。</translation>
  </message>
  <message>
   <source>{source} gives {name} in {units}.</source>
   <translation>{source} 给出 {name} 的单位：{units}。</translation>
  </message>
  <message>
   <source>All were converted to {unit}.</source>
   <translation>已全部换算为 {unit}。</translation>
  </message>
  <message>
   <source>Convert them</source>
   <translation>换算它们</translation>
  </message>
  <message>
   <source>It means missing</source>
   <translation>它表示缺失</translation>
  </message>
  <message>
   <source>Those cells were treated as missing.</source>
   <translation>这些单元格已按缺失处理。</translation>
  </message>
  <message>
   <source>Those rows formed a group of their own.</source>
   <translation>这些行自成一组。</translation>
  </message>
  <message>
   <source>A group of its own</source>
   <translation>自成一组</translation>
  </message>
  <message>
   <source>They were fitted as values of at most {limit:.12g}.</source>
   <translation>它们按不超过 {limit:.12g} 的值拟合。</translation>
  </message>
  <message>
   <source>They were fitted as values of at least {limit:.12g}.</source>
   <translation>它们按不低于 {limit:.12g} 的值拟合。</translation>
  </message>
  <message>
   <source>Above a limit</source>
   <translation>高于界限</translation>
  </message>
  <message>
   <source>The values of {name} are small whole numbers from 0, as counts are.</source>
   <translation>{name} 的值是从 0 起的小整数，像是计数。</translation>
  </message>
  <message>
   <source>Fit as counts</source>
   <translation>按计数拟合</translation>
  </message>
  <message>
   <source>They were fitted as counts of events.</source>
   <translation>已按事件计数拟合。</translation>
  </message>
  <message>
   <source>Each {name} has rows at several values of {time}.</source>
   <translation>每个 {name} 在 {time} 的多个取值上都有行。</translation>
  </message>
  <message>
   <source>Group the trajectories</source>
   <translation>对轨迹分组</translation>
  </message>
  <message>
   <source>Their {count:,} trajectories were grouped.</source>
   <translation>已对这 {count:,} 条轨迹分组。</translation>
  </message>
  <message>
   <source>Rows with the same {name} are much alike: {share} of the variance lies between them.</source>
   <translation>{name} 相同的行十分相似：{share} 的方差在它们之间。</translation>
  </message>
  <message>
   <source>They are replicates</source>
   <translation>它们是重复测量</translation>
  </message>
  <message>
   <source>They were taken as replicates of {count:,} subjects.</source>
   <translation>已把它们当作 {count:,} 个个体的重复测量。</translation>
  </message>
  <message>
   <source>Take it as written</source>
   <translation>按原样读取</translation>
  </message>
  <message>
   <source>{evidence} {done}</source>
   <translation>{evidence}{done}</translation>
  </message>
  <message>
   <source>{evidence} The table is taken as written.</source>
   <translation>{evidence}现按原样读取。</translation>
  </message>
  <message>
   <source>They were allowed for, as one SD.</source>
   <translation>已按一个标准差计入。</translation>
  </message>
  <message>
   <source>They were allowed for, as two SDs.</source>
   <translation>已按两个标准差计入。</translation>
  </message>
  <message>
   <source>They were allowed for, as one SD in percent.</source>
   <translation>已按以百分比表示的一个标准差计入。</translation>
  </message>
  <message>
   <source>They were allowed for, as variances.</source>
   <translation>已按方差计入。</translation>
  </message>
  <message>
   <source>The cells of {name} hold only a few different answers.</source>
   <translation>{name} 的单元格只有少数几种回答。</translation>
  </message>
  <message>
   <source>They were fitted as categories.</source>
   <translation>它们按类别拟合。</translation>
  </message>
  <message>
   <source>Treat as categories</source>
   <translation>作为分类变量</translation>
  </message>
  <message>
   <source>This is a frequency table: {name} says how common each row is.</source>
   <translation>这是频数表：{name} 表示每一行有多常见。</translation>
  </message>
  <message>
   <source>{name} holds a survey's weights.</source>
   <translation>{name} 是调查的抽样权数。</translation>
  </message>
  <message>
   <source>Each row was counted that often.</source>
   <translation>每一行按该次数计入。</translation>
  </message>
  <message>
   <source>The rows were weighted by it.</source>
   <translation>各行已按它加权。</translation>
  </message>
  <message>
   <source>Use it so</source>
   <translation>就这样使用</translation>
  </message>
  <message>
   <source>{source} holds the errors of {name}.</source>
   <translation>{source} 是 {name} 的误差。</translation>
  </message>
  <message>
   <source>Allow for the errors</source>
   <translation>考虑这些误差</translation>
  </message>
  <message>
   <source>{source} holds the errors of {name}, but some rows have none.</source>
   <translation>{source} 是 {name} 的误差，但有些行没有误差。</translation>
  </message>
  <message>
   <source>Fit those that have one</source>
   <translation>只拟合有误差的行</translation>
  </message>
  <message>
   <source>{source} gives {name} in units that cannot be converted: {units}.</source>
   <translation>{source} 给出的 {name} 的单位无法互相换算：{units}。</translation>
  </message>
  <message>
   <source>Fit each unit apart</source>
   <translation>每种单位分别拟合</translation>
  </message>
  <message>
   <source>Each unit had a fit of its own.</source>
   <translation>每种单位各自拟合。</translation>
  </message>
  <message>
   <source>{share} of {name} is exactly {value:.12g}. No smooth curve fits such a pile.</source>
   <translation>{name} 中有 {share} 恰好等于 {value:.12g}。平滑曲线无法拟合这样的堆积。</translation>
  </message>
  <message>
   <source>{share} of {name} is exactly {value:.12g}, apart from all its other values.</source>
   <translation>{name} 中有 {share} 恰好等于 {value:.12g}，并与其他所有值分开。</translation>
  </message>
  <message>
   <source>The values of {name} run to a pile at {value:.12g} ({share}), and stop there.</source>
   <translation>{name} 的值堆积在 {value:.12g}（{share}），并止于此处。</translation>
  </message>
  <message>
   <source>The values of {name} rise {ratio}-fold, as a dilution series does.</source>
   <translation>{name} 的值按 {ratio} 倍递增，如同稀释系列。</translation>
  </message>
  <message>
   <source>Each was fitted as its whole step: {top:g} is from {low:g} to {high:g}.</source>
   <translation>每个值按其整个梯度拟合：{top:g} 表示 {low:g} 到 {high:g}。</translation>
  </message>
  <message>
   <source>Titres</source>
   <translation>滴度</translation>
  </message>
  <message>
   <source>The steps of {name} are even on a logarithm.</source>
   <translation>{name} 的梯度在对数尺度上是等距的。</translation>
  </message>
  <message>
   <source>Fit the logarithm</source>
   <translation>拟合对数</translation>
  </message>
  <message>
   <source>That was fitted.</source>
   <translation>因此拟合其对数。</translation>
  </message>
  <message>
   <source>{name} seems to wrap round after {turn:.3g}, which cuts a group in two.</source>
   <translation>{name} 似乎在 {turn:.3g} 之后绕回，把一个组切成了两半。</translation>
  </message>
  <message>
   <source>A full turn was added to its values below {cut:g}, its emptiest place.</source>
   <translation>已给低于 {cut:g}（最空的位置）的值加上一整圈。</translation>
  </message>
  <message>
   <source>It is a circle</source>
   <translation>它是环形的</translation>
  </message>
  <message>
   <source>K-Means sees little but {name}, whose numbers vary far more than the other columns'.</source>
   <translation>K-Means 几乎只看得到 {name}，因为它的数值变化远大于其他各列。</translation>
  </message>
  <message>
   <source>Standardise</source>
   <translation>标准化</translation>
  </message>
  <message>
   <source>{count} usable resamples are too few for 95% intervals, so these are too narrow. Use 500 or more.</source>
   <translation>可用的重抽样只有 {count} 次，不足以给出 95% 区间，所以这些区间偏窄。请用 500 次以上。</translation>
  </message>
  <message>
   <source>{count} resamples give only rough 95% intervals. Use 500 or more.</source>
   <translation>{count} 次重抽样只能给出粗略的 95% 区间。请用 500 次以上。</translation>
  </message>
  <message>
   <source>Only the rows in which {filter} were fitted. If the same groups occur elsewhere, split by {name} instead: all the rows then define the groups, and a rare group's share is far more reliable.</source>
   <translation>只拟合了满足{filter}的行。如果别处也有同样的组，请改为按 {name} 拆分：这样所有行都用于确定各组，稀有组的占比会可靠得多。</translation>
  </message>
  <message>
   <source>Split by {name}</source>
   <translation>按 {name} 拆分</translation>
  </message>
  <message>
   <source>These rows do not resemble the model's: within the groups, {names} is higher, lower or spread otherwise. The labels and the shares may be wrong.</source>
   <translation>这些行与模型的行不相似：在各组内，{names}偏高、偏低或离散程度不同。标签和占比可能有误。</translation>
  </message>
  <message>
   <source>These rows do not resemble the model's: they lie nearer to the groups' centres, or farther from them. The labels and the shares may be wrong.</source>
   <translation>这些行与模型的行不相似：它们离各组中心更近或更远。标签和占比可能有误。</translation>
  </message>
  <message>
   <source>The model has no shares for {levels} in {name}, so those rows were labelled with its overall shares.</source>
   <translation>模型中没有 {name} 的 {levels} 的占比，因此这些行是按模型的总体占比标注的。</translation>
  </message>
  <message>
   <source>{name} has cells that are not numbers ({count:,}), such as “{example}” in row {row}. They are treated as empty.</source>
   <translation>{name} 中有 {count:,} 个单元格不是数值，例如第 {row} 行的“{example}”。它们按空值处理。</translation>
  </message>
  <message>
   <source>Say what they mean…</source>
   <translation>说明其含义…</translation>
  </message>
  <message>
   <source>Show the rows</source>
   <translation>显示这些行</translation>
  </message>
  <message>
   <source>Untick it</source>
   <translation>取消勾选</translation>
  </message>
  <message>
   <source>{name} has no numbers in these rows, so it is not fitted.</source>
   <translation>{name} 在这些行中没有数值，因此不参与拟合。</translation>
  </message>
  <message>
   <source>{name} has the same value in every row, so it is not fitted.</source>
   <translation>{name} 在每一行的取值都相同，因此不参与拟合。</translation>
  </message>
  <message>
   <source>The values of {name} are too small to work with. Use larger units.</source>
   <translation>{name} 的数值太小，无法计算。请换算成较大的数值。</translation>
  </message>
  <message>
   <source>{name} only repeats {others}, so it is not fitted.</source>
   <translation>{name} 只是重复了 {others}，因此不参与拟合。</translation>
  </message>
  <message>
   <source>The sheet has {count} tables, and only number {number} was read.</source>
   <translation>工作表中有 {count} 个表格，只读取了第 {number} 个。</translation>
  </message>
  <message>
   <source>Choose a table…</source>
   <translation>选择表格…</translation>
  </message>
  <message>
   <source>The columns end at different rows, so they may be separate samples. If they are, the values in one row do not belong together.</source>
   <translation>各列结束于不同的行，因此可能是不同的样本。若是如此，同一行中的值并不属于同一个体。</translation>
  </message>
  <message>
   <source>Stack them</source>
   <translation>堆叠</translation>
  </message>
  <message>
   <source>The {count} columns end at different rows, so they are samples of one measurement.</source>
   <translation>这 {count} 列结束于不同的行，因此它们是同一种测量的不同样本。</translation>
  </message>
  <message>
   <source>The {count} columns say how common each class is, in as many samples.</source>
   <translation>这 {count} 列表示每个组段在各个样本中有多常见。</translation>
  </message>
  <message>
   <source>They were stacked.</source>
   <translation>已将它们堆叠。</translation>
  </message>
  <message>
   <source>In {name}, spellings such as “{rare}” and “{usual}” were taken as one.</source>
   <translation>在 {name} 中，“{rare}”和“{usual}”这类写法被视为同一个。</translation>
  </message>
  <message>
   <source>Stray rows ({count}) lie far from all the others and distort the fit, such as row {row}, where {name} is {value}.</source>
   <translation>有 {count} 个离群行远离其余各行，扭曲了拟合，例如第 {row} 行，其 {name} 为 {value}。</translation>
  </message>
  <message>
   <source>Leave them out</source>
   <translation>排除它们</translation>
  </message>
  <message>
   <source>One skewed population explains the data as well as these {k} groups do, so the groups may not be real. The long tail is in {names}.</source>
   <translation>单个偏态总体对数据的解释不亚于这 {k} 个组，因此这些组可能并不存在。长尾出现在 {names}。</translation>
  </message>
  <message>
   <source>Fit one skewed group</source>
   <translation>拟合一个偏斜的组</translation>
  </message>
  <message>
   <source>Group {name} is empty: no row belongs to it.</source>
   <translation>组 {name} 是空的：没有任何行属于它。</translation>
  </message>
  <message>
   <source>Group {name} has collapsed onto tied values or too few rows ({count:,.0f}), so it is not real and the likelihood is too high.</source>
   <translation>组 {name} 已坍缩到相同的值或过少的行（{count:,.0f}）上，它不是真正的组，似然也因此偏高。</translation>
  </message>
  <message>
   <source>Group {name} has only {count:,.0f} rows for a shape in {columns} columns, so the grouping may be chance.</source>
   <translation>组 {name} 只有 {count:,.0f} 行，却要估计 {columns} 列上的形状，因此这种分组可能纯属偶然。</translation>
  </message>
  <message>
   <source>Use a simpler shape</source>
   <translation>使用更简单的形状</translation>
  </message>
  <message>
   <source>Group {name} lies almost wholly past a limit of {column}, so its centre and SD there are not given.</source>
   <translation>组 {name} 几乎全部位于 {column} 的界限之外，因此不给出它在该列的中心和标准差。</translation>
  </message>
  <message>
   <source>These rows cannot tell how large the background is on this scale: they allow both {low} and {high}, since stray rows that lie under the groups cannot be seen. So its share is not given.</source>
   <translation>这些行无法确定背景在此尺度上有多大：{low} 和 {high} 都有可能，因为位于各组之下的离群行是看不见的。因此不给出它的占比。</translation>
  </message>
  <message>
   <source>This is a local optimum: another start reached a log-likelihood {gap:.0f} higher.</source>
   <translation>这是一个局部最优：另一个初值达到的对数似然高出 {gap:.0f}。</translation>
  </message>
  <message>
   <source>{share} of the rows fit no group, which is too many to be strays.</source>
   <translation>{share} 的行不属于任何组，这么多不可能只是零星离群点。</translation>
  </message>
  <message>
   <source>Fit without it</source>
   <translation>不带它拟合</translation>
  </message>
  <message>
   <source>Use fewer groups</source>
   <translation>减少组</translation>
  </message>
  <message>
   <source>Groups {one} and {other} are nearly the same.</source>
   <translation>组 {one} 与 {other} 几乎相同。</translation>
  </message>
  <message>
   <source>The fit was still changing when it stopped at iteration {count}.</source>
   <translation>在第 {count} 次迭代停止时，拟合仍在变化。</translation>
  </message>
  <message>
   <source>Continue</source>
   <translation>继续</translation>
  </message>
  <message>
   <source>These questions are too few to tell {k} groups apart, however many rows there are: quite different shares and probabilities fit equally well, so none are given.</source>
   <translation>无论有多少行，这些问题都太少，不足以区分 {k} 个组：差别很大的占比和概率拟合得同样好，因此都不给出。</translation>
  </message>
  <message>
   <source>The values bend or fan out along {name}. One group that does so fits them better than this model of straight lines, so its slopes and any groups may mislead.</source>
   <translation>数值随 {name} 弯曲或呈扇形散开。用一个这样的组来拟合，比这个直线模型更好，所以它的斜率和分组可能有误导性。</translation>
  </message>
  <message>
   <source>The answers to {one} and {other} still go together within the groups, which the model does not allow for. Either a group is missing, or the two ask much the same thing.</source>
   <translation>{one} 和 {other} 的作答在组内仍然相关，而模型假定局部独立。要么少了一个组，要么这两个问题问的几乎是同一件事。</translation>
  </message>
  <message>
   <source>Fit {count} groups</source>
   <translation>拟合 {count} 个组</translation>
  </message>
  <message>
   <source>Leave out {name}</source>
   <translation>不使用 {name}</translation>
  </message>
  <message>
   <source>Group {name} is so wide that values on both sides of a narrower group get its label. The cut-off at {values} usually comes only from the shape of the normal curves, and is no real threshold.</source>
   <translation>第 {name} 组太宽，以致较窄一组两侧的数值都被标为该组。{values} 处的界值通常只是正态曲线的形状造成的，并非真实的阈值。</translation>
  </message>
  <message>
   <source>Use equal SDs</source>
   <translation>使用相等的方差</translation>
  </message>
  <message>
   <source>The groups overlap: {share} of the rows are less than {sure} sure of their label.</source>
   <translation>各组相互重叠：{share} 的行对其标签的把握低于 {sure}。</translation>
  </message>
  <message>
   <source>The groups only repeat the column {name}: it gives the group of {share} of the rows.</source>
   <translation>这些组只是重复了列 {name}：它能给出 {share} 的行所属的组。</translation>
  </message>
  <message>
   <source>Look for groups within its values</source>
   <translation>在它的各个值内部查找组</translation>
  </message>
  <message>
   <source>With heavy tails</source>
   <translation>采用厚尾后</translation>
  </message>
  <message>
   <source>Use heavy tails</source>
   <translation>采用厚尾</translation>
  </message>
  <message>
   <source>On a fitted scale</source>
   <translation>在拟合的尺度上</translation>
  </message>
  <message>
   <source>Fit the scale</source>
   <translation>拟合尺度</translation>
  </message>
  <message>
   <source>With a background for stray rows</source>
   <translation>加入容纳离群行的背景后</translation>
  </message>
  <message>
   <source>Add a background</source>
   <translation>添加背景</translation>
  </message>
  <message>
   <source>{part}, the fit is clearly better, and about {share} of the rows change label.</source>
   <translation>{part}，拟合明显更好，约 {share} 的行会改变标签。</translation>
  </message>
  <message>
   <source>{part}, one group fits clearly better than these {before}.</source>
   <translation>{part}，一组明显比现在的 {before} 组拟合得更好。</translation>
  </message>
  <message>
   <source>{part}, {k} groups fit clearly better than these {before}.</source>
   <translation>{part}，{k} 组明显比现在的 {before} 组拟合得更好。</translation>
  </message>
  <message>
   <source>The filter on {column} cuts through group {name} at {cut:.12g}. That pushes its mean away from the cut, and makes its SD and its share too small.</source>
   <translation>对 {column} 的筛选在 {cut:.12g} 处切过了组 {name}。这会使其均值偏离切点，并使其标准差和占比偏小。</translation>
  </message>
  <message>
   <source>Remove the filter</source>
   <translation>取消筛选</translation>
  </message>
  <message>
   <source>Measurements</source>
   <translation>测量值</translation>
  </message>
  <message>
   <source>{name}: {text}.</source>
   <translation>{name}：{text}。</translation>
  </message>
  <message>
   <source>{count} columns</source>
   <translation>{count} 列</translation>
  </message>
  <message>
   <source>Who follows which course?</source>
   <translation>谁沿着哪条轨迹？</translation>
  </message>
  <message>
   <source>Are there groups?</source>
   <translation>有没有分组？</translation>
  </message>
  <message>
   <source>Which classes of answers?</source>
   <translation>回答分成哪几类？</translation>
  </message>
  <message>
   <source>Where is the cut-off?</source>
   <translation>界值在哪里？</translation>
  </message>
  <message>
   <source>Does the share differ by {name}?</source>
   <translation>占比是否因 {name} 而异？</translation>
  </message>
  <message>
   <source>Running K-Means</source>
   <translation>正在运行 K-Means</translation>
  </message>
  <message>
   <source>No intervals: {failed} of {count} resamples collapsed or did not converge. Try fewer groups.</source>
   <translation>无法给出区间：{count} 次重抽样中有 {failed} 次坍缩或未收敛。请尝试减少组。</translation>
  </message>
  <message>
   <source>Working out the standard errors</source>
   <translation>正在计算标准误</translation>
  </message>
  <message>
   <source>This test takes at most {most:,} rows. With more, rely on BIC.</source>
   <translation>此检验最多支持 {most:,} 行。行数更多时请依据 BIC。</translation>
  </message>
  <message>
   <source>Every share is held, so there is none left for another group. Let one go, and test again.</source>
   <translation>所有占比都已固定，没有余量留给另一组。请放开一个后再检验。</translation>
  </message>
  <message>
   <source>Labelling the rows</source>
   <translation>正在标注各行</translation>
  </message>
  <message>
   <source>The model and this file differ in whether a spillover matrix was applied. Read the file in the other way.</source>
   <translation>模型与此文件在是否应用溢出矩阵上不一致。请换一种方式读取该文件。</translation>
  </message>
  <message>
   <source>{table} lacks columns that the model needs: {names}.</source>
   <translation>{table} 缺少模型所需的列：{names}。</translation>
  </message>
  <message>
   <source>The model's scale for {name} needs values above 0, but row {row} holds {value:g}.</source>
   <translation>模型中 {name} 的尺度要求取值大于 0，但第 {row} 行是 {value:g}。</translation>
  </message>
  <message>
   <source>The start has {given} columns, but the fit has {count}: {names}.</source>
   <translation>初值有 {given} 列，而拟合有 {count} 列：{names}。</translation>
  </message>
  <message>
   <source>The start must give the parameters of every column, such as the probability of each answer.</source>
   <translation>初值必须给出每一列的参数，例如每种回答的概率。</translation>
  </message>
  <message>
   <source>The start is far from the data. Give it in the columns' own units.</source>
   <translation>初值离数据太远。请使用各列自身的单位。</translation>
  </message>
  <message>
   <source>Testing whether the shares are equal</source>
   <translation>正在检验占比是否相等</translation>
  </message>
  <message>
   <source>Checking the fit</source>
   <translation>正在检查拟合</translation>
  </message>
  <message>
   <source>Find sees no groups within group {name}.</source>
   <translation>“查找”在第 {name} 组之内没有发现更小的组。</translation>
  </message>
  <message>
   <source>Looking for groups within the group</source>
   <translation>正在该组之内寻找更小的组</translation>
  </message>
  <message>
   <source>Finishing the table of models</source>
   <translation>正在完成模型表</translation>
  </message>
  <message>
   <source>Testing {k} components against {fewer}</source>
   <translation>正在检验 {k} 个分量是否优于 {fewer} 个</translation>
  </message>
  <message>
   <source>{evidence} Open the new table, and say how to take it.</source>
   <translation>{evidence}请打开新表格，并说明如何读取。</translation>
  </message>
  <message>
   <source>{table} lacks columns that the analysis needs: {names}.</source>
   <translation>{table} 缺少分析所需的列：{names}。</translation>
  </message>
  <message>
   <source>Fitting {name}</source>
   <translation>正在拟合 {name}</translation>
  </message>
  <message>
   <source>Comparing models for {name}</source>
   <translation>正在为 {name} 比较模型</translation>
  </message>
  <message>
   <source>The number of groups must be from 1 to {most}.</source>
   <translation>组数必须在 1 到 {most} 之间。</translation>
  </message>
  <message>
   <source>{name} names {count} groups, which is more than the {k} that are to be fitted.</source>
   <translation>{name} 给出了 {count} 个组，多于要拟合的 {k} 个。</translation>
  </message>
  <message>
   <source>{k} groups cannot be found: the data have only {count} different rows.</source>
   <translation>无法找出 {k} 个组：数据中只有 {count} 个不同的行。</translation>
  </message>
  <message>
   <source>SDs can grow with the means only for values of 0 or more, as they were recorded.</source>
   <translation>只有按原样记录且不小于 0 的数值，离散度才能随均值增大。</translation>
  </message>
  <message>
   <source>The columns' scales are too far apart for this shape. Standardise them, or choose another shape.</source>
   <translation>各列的量级相差太大，无法使用此形状。请标准化各列，或选择其他形状。</translation>
  </message>
  <message>
   <source>{first} Much the same holds for {names}.</source>
   <translation>{first} {names} 的情况也大致如此。</translation>
  </message>
  <message>
   <source>Below</source>
   <translation>下方</translation>
  </message>
  <message>
   <source>On the right</source>
   <translation>右侧</translation>
  </message>
  <message>
   <source>Inside, top left</source>
   <translation>图内左上</translation>
  </message>
  <message>
   <source>Inside, top right</source>
   <translation>图内右上</translation>
  </message>
  <message>
   <source>The picture would have over 100 million pixels. Lower its size or its dpi.</source>
   <translation>图片将超过一亿像素。请减小尺寸或分辨率。</translation>
  </message>
  <message>
   <source>One column of a journal</source>
   <translation>期刊单栏</translation>
  </message>
  <message>
   <source>Two columns of a journal</source>
   <translation>期刊双栏</translation>
  </message>
  <message>
   <source>Slide</source>
   <translation>幻灯片</translation>
  </message>
  <message>
   <source>Original units</source>
   <translation>原始单位</translation>
  </message>
  <message>
   <source>Each column in its own units. This suits columns on one scale.</source>
   <translation>每列使用自己的单位。适合同一量表上的列。</translation>
  </message>
  <message>
   <source>Table's order</source>
   <translation>按表中顺序</translation>
  </message>
  <message>
   <source>Otherwise the columns that separate the groups best come first</source>
   <translation>否则最能区分各组的列排在前面</translation>
  </message>
  <message>
   <source>Show each group's SD about its line</source>
   <translation>显示各组在其折线周围的标准差</translation>
  </message>
  <message>
   <source>Shares in the legend</source>
   <translation>图例中显示占比</translation>
  </message>
  <message>
   <source>Give each group's share after its name</source>
   <translation>在各组名称后给出其占比</translation>
  </message>
  <message>
   <source>{name} cannot hold groups: it needs from 1 to {most} different values.</source>
   <translation>{name} 不能作为分组：它需要有 1 到 {most} 个不同的取值。</translation>
  </message>
  <message>
   <source>Every row has a group in {name}, so none is left to estimate the shares from.</source>
   <translation>每一行在 {name} 中都已有所属的组，没有剩下的行可用来估计占比。</translation>
  </message>
  <message>
   <source>The model knows no “{value}” in {name}. It knows: {levels}.</source>
   <translation>模型不认识 {name} 中的“{value}”。它认识的有：{levels}。</translation>
  </message>
  <message>
   <source>{name} has cells that are limits, which have no mean.</source>
   <translation>{name} 含有表示界限的单元格，无法求均值。</translation>
  </message>
  <message>
   <source>{name} has the same value in every row, so it explains nothing.</source>
   <translation>{name} 在每一行的取值都相同，因此不能解释任何差异。</translation>
  </message>
  <message>
   <source>With {name} there are over {most} numbers and levels to allow for.</source>
   <translation>加上 {name} 后，需要考虑的数值和水平超过 {most} 个。</translation>
  </message>
  <message>
   <source>{name} follows from {others}, so their effects cannot be told apart.</source>
   <translation>{name} 可由 {others} 推出，因此无法区分它们的效应。</translation>
  </message>
  <message>
   <source>{name} must have one value for each subject, but it varies within some.</source>
   <translation>{name} 对每个个体只能有一个值，但它在某些个体内有变化。</translation>
  </message>
  <message>
   <source>Set the zeros apart</source>
   <translation>把零值单列成组</translation>
  </message>
  <message>
   <source>{name} has no logarithm: row {row} holds {value:g}, and values must be above 0. The asinh scale is like a logarithm, and takes any value.</source>
   <translation>{name} 无法取对数：第 {row} 行是 {value:g}，而取值必须大于 0。asinh 尺度类似对数，且适用于任何取值。</translation>
  </message>
  <message>
   <source>Use asinh</source>
   <translation>改用 asinh</translation>
  </message>
  <message>
   <source>Leave those rows out</source>
   <translation>排除那些行</translation>
  </message>
  <message>
   <source>One row has nearly all of the weight, so there is nothing to fit.</source>
   <translation>几乎全部权数都集中在一行上，因此没有可拟合的内容。</translation>
  </message>
  <message>
   <source>At least two rows with numbers are needed; there are {count}.</source>
   <translation>至少需要两行数值，现在只有 {count} 行。</translation>
  </message>
  <message>
   <source>{name} has no two different values, so it cannot be fitted.</source>
   <translation>{name} 没有两个不同的值，因此无法拟合。</translation>
  </message>
  <message>
   <source>The canvas is empty. Drag over it to paint points.</source>
   <translation>画布是空的。在上面拖动以绘制点。</translation>
  </message>
  <message>
   <source>No column is chosen. Choose one or more columns of numbers to fit.</source>
   <translation>尚未选择任何列。请选择一个或多个数值列进行拟合。</translation>
  </message>
  <message>
   <source>{name} is the time of a subject's rows, so another column must be the subject.</source>
   <translation>{name} 是个体各行的时间，因此必须另有一列作为个体。</translation>
  </message>
  <message>
   <source>{count:,} columns are chosen, and one fit takes at most {most}.</source>
   <translation>已选择 {count:,} 列，而一次拟合最多支持 {most} 列。</translation>
  </message>
  <message>
   <source>Every row is left out.</source>
   <translation>所有行都被排除了。</translation>
  </message>
  <message>
   <source>Rows can have counts or weights, but not both.</source>
   <translation>各行可以有计数或权数，但不能兼有。</translation>
  </message>
  <message>
   <source>Counts and weights must be numbers from 0 to a million million, but row {row} of {name} holds {value}.</source>
   <translation>计数和权数必须是 0 到一万亿之间的数，但 {name} 的第 {row} 行是 {value}。</translation>
  </message>
  <message>
   <source>Counts must be whole numbers, but row {row} of {name} holds {value:g}. Weights need not be.</source>
   <translation>计数必须是整数，但 {name} 的第 {row} 行是 {value:g}。权数则不必是整数。</translation>
  </message>
  <message>
   <source>Use them as weights</source>
   <translation>将其用作权数</translation>
  </message>
  <message>
   <source>The lower limit of {name} must be below its upper limit.</source>
   <translation>{name} 的下限必须低于其上限。</translation>
  </message>
  <message>
   <source>So many columns cannot be adjusted at once. Fit each on its own, or fewer of them.</source>
   <translation>不能同时校正这么多列。请逐列拟合，或减少列数。</translation>
  </message>
  <message>
   <source>An error must be a number of 0 or more, but row {row} of {name} holds “{value}”.</source>
   <translation>误差必须是不小于 0 的数，但 {name} 的第 {row} 行是“{value}”。</translation>
  </message>
  <message>
   <source>A subject can have at most {most} levels and slopes. Fit fewer columns.</source>
   <translation>一个个体最多有 {most} 个水平和斜率。请少拟合几列。</translation>
  </message>
  <message>
   <source>{name} has only one subject.</source>
   <translation>{name} 只有一个个体。</translation>
  </message>
  <message>
   <source>No subject has more than {count} rows with {name}, so its scatter cannot be told from the differences between subjects.</source>
   <translation>没有哪个个体有超过 {count} 行的 {name}，因此无法把它的散布与个体间的差异分开。</translation>
  </message>
  <message>
   <source>{name} has no scatter within any subject. Leave it out, or make it an outcome or a predictor.</source>
   <translation>{name} 在任何个体内都没有散布。请去掉它，或把它设为结局或预测变量。</translation>
  </message>
  <message>
   <source>Category</source>
   <translation>分类变量</translation>
  </message>
  <message>
   <source>Category: fit its answers, such as yes and no</source>
   <translation>分类变量：拟合其作答，例如“是”和“否”</translation>
  </message>
  <message>
   <source>The categorical variables {names} were modelled too, as independent within each component (Goodman 1974).</source>
   <translation>分类变量{names}也纳入模型，并假定在每个分量内相互独立（Goodman 1974）。</translation>
  </message>
  <message>
   <source>Question</source>
   <translation>问题</translation>
  </message>
  <message>
   <source>Answer</source>
   <translation>答案</translation>
  </message>
  <message>
   <source>Each figure is the probability that a member of the group gives that answer.</source>
   <translation>每个数字是该组成员给出该答案的概率。</translation>
  </message>
  <message>
   <source>{name} cannot be a category: it needs from 1 to {most} answers.</source>
   <translation>{name} 不能作为分类变量：它需要有 1 到 {most} 种答案。</translation>
  </message>
  <message>
   <source>Events: fit it as a count, such as of eggs or visits</source>
   <translation>事件数：按计数拟合，如虫卵数或就诊次数</translation>
  </message>
  <message>
   <source>A count with the mean m has the variance m + dispersion × m². Without a dispersion it is Poisson.</source>
   <translation>均值为 m 的计数，其方差为 m + 离散参数 × m²。没有离散参数时即为泊松分布。</translation>
  </message>
  <message>
   <source>The counts in {names} were negative binomial, with a dispersion common to all components.</source>
   <translation>{names} 的计数服从负二项分布，各分量共用一个离散参数。</translation>
  </message>
  <message>
   <source>The counts in {names} were Poisson within each component.</source>
   <translation>{names} 的计数在每个分量内服从泊松分布。</translation>
  </message>
  <message>
   <source>Their means were in proportion to {name}.</source>
   <translation>其均值与 {name} 成正比。</translation>
  </message>
  <message>
   <source>Events are counted in whole numbers from 0, but row {row} of {name} holds {value}.</source>
   <translation>事件数必须是从 0 起的整数，但 {name} 的第 {row} 行是 {value}。</translation>
  </message>
  <message>
   <source>An exposure must be above 0, but row {row} of {name} holds {value}.</source>
   <translation>暴露量必须大于 0，但 {name} 的第 {row} 行是 {value}。</translation>
  </message>
  <message>
   <source>mean for each unit of exposure</source>
   <translation>每单位暴露量的均值</translation>
  </message>
  <message>
   <source>dispersion</source>
   <translation>离散参数</translation>
  </message>
  <message>
   <source>“{word}” lies past a limit of {name}, so give that limit too.</source>
   <translation>“{word}”超出了 {name} 的界限，请同时给出该界限。</translation>
  </message>
  <message>
   <source>adjusters</source>
   <translation>协变量校正</translation>
  </message>
  <message>
   <source>categories or events</source>
   <translation>类别或事件数</translation>
  </message>
  <message>
   <source>categories alone</source>
   <translation>仅有类别</translation>
  </message>
  <message>
   <source>counts or weights of rows</source>
   <translation>行的频数或权数</translation>
  </message>
  <message>
   <source>values set apart</source>
   <translation>单列出的值</translation>
  </message>
  <message>
   <source>a fit with no measurement</source>
   <translation>没有测量值的拟合</translation>
  </message>
  <message>
   <source>limits, classes or dilution steps</source>
   <translation>界限、组段或稀释梯度</translation>
  </message>
  <message>
   <source>limits or classes in several columns of a row</source>
   <translation>同一行中多列含界限或组段</translation>
  </message>
  <message>
   <source>a background</source>
   <translation>背景</translation>
  </message>
  <message>
   <source>a fitted scale</source>
   <translation>拟合的尺度</translation>
  </message>
  <message>
   <source>SD ∝ mean</source>
   <translation>标准差 ∝ 均值</translation>
  </message>
  <message>
   <source>a shape other than full, tied, upright or round</source>
   <translation>完全、共用、轴向和圆形以外的形状</translation>
  </message>
  <message>
   <source>a held mean or SD</source>
   <translation>固定的均值或标准差</translation>
  </message>
  <message>
   <source>a held share</source>
   <translation>固定的占比</translation>
  </message>
  <message>
   <source>shares for each level</source>
   <translation>各水平各自的占比</translation>
  </message>
  <message>
   <source>a fit for each level</source>
   <translation>逐水平拟合</translation>
  </message>
  <message>
   <source>a fit for each column</source>
   <translation>逐列拟合</translation>
  </message>
  <message>
   <source>the check of fit</source>
   <translation>拟合检验</translation>
  </message>
  <message>
   <source>splitting one group</source>
   <translation>拆分一个组</translation>
  </message>
  <message>
   <source>the views of why EM works</source>
   <translation>EM 原理视图</translation>
  </message>
  <message>
   <source>These cannot be combined: {first}, and {second}.</source>
   <translation>以下两者不能同时使用：{first}，与{second}。</translation>
  </message>
  <message>
   <source>{name} is {values}</source>
   <translation>{name} 为 {values}</translation>
  </message>
  <message>
   <source> or </source>
   <translation> 或 </translation>
  </message>
  <message>
   <source>{name} is not {values}</source>
   <translation>{name} 不为 {values}</translation>
  </message>
  <message>
   <source>empty</source>
   <translation>空</translation>
  </message>
  <message>
   <source>{count} other values</source>
   <translation>另外 {count} 个值</translation>
  </message>
  <message>
   <source>at most {value:.12g}</source>
   <translation>至多 {value:.12g}</translation>
  </message>
  <message>
   <source>at least {value:.12g}</source>
   <translation>至少 {value:.12g}</translation>
  </message>
  <message>
   <source>Only observations in which {value[0]} is {value[1]} were used.</source>
   <translation>仅使用 {value[0]} 为 {value[1]} 的观测。</translation>
  </message>
  <message>
   <source>Each row was counted as many times as {value} gives.</source>
   <translation>每一行按 {value} 给出的次数计数。</translation>
  </message>
  <message>
   <source>Rows were weighted by {value}; n, for BIC and intervals, is their effective number (Σw)² / Σw².</source>
   <translation>各行按 {value} 加权；用于 BIC 和区间的 n 是其有效行数 (Σw)² / Σw²。</translation>
  </message>
  <message>
   <source>These values were treated as missing: {value}.</source>
   <translation>以下取值按缺失处理：{value}。</translation>
  </message>
  <message>
   <source>In {value[0]}, {value[1]} was treated as missing.</source>
   <translation>在 {value[0]} 中，{value[1]} 按缺失处理。</translation>
  </message>
  <message>
   <source>Values of {value[0]} at or below {value[1]} were treated as censored there.</source>
   <translation>{value[0]} 中小于或等于 {value[1]} 的值按在该处删失处理。</translation>
  </message>
  <message>
   <source>Values of {value[0]} at or above {value[1]} were treated as censored there.</source>
   <translation>{value[0]} 中大于或等于 {value[1]} 的值按在该处删失处理。</translation>
  </message>
  <message>
   <source>Values of {value[0]} were treated as censored where {value[1]} is “{value[2]}”.</source>
   <translation>当 {value[1]} 为“{value[2]}”时，{value[0]} 的值按删失处理。</translation>
  </message>
  <message>
   <source>Negative values of {value[0]} were treated as detection limits.</source>
   <translation>{value[0]} 的负值按检出限处理。</translation>
  </message>
  <message>
   <source>Values of {value[0]} were converted to {value[2]} from the units in {value[1]}.</source>
   <translation>{value[0]} 的值已由 {value[1]} 中的单位换算为 {value[2]}。</translation>
  </message>
  <message>
   <source>Observations in which {value[0]} is {value[1]} formed a group of their own.</source>
   <translation>{value[0]} 为 {value[1]} 的观测单独成为一组。</translation>
  </message>
  <message>
   <source>{value[0]} was treated as circular, and {value[1]} was added to its values below {value[2]}.</source>
   <translation>{value[0]} 按循环量处理，其低于 {value[2]} 的值加上了 {value[1]}。</translation>
  </message>
  <message>
   <source>Natural logarithms were taken of {value}.</source>
   <translation>对 {value} 取了自然对数。</translation>
  </message>
  <message>
   <source>Each variable was divided by its standard deviation (computed with the divisor n).</source>
   <translation>各变量均除以其标准差（以 n 为除数计算）。</translation>
  </message>
  <message>
   <source>A threshold is a number, or like sd:3 or specificity:0.99. “{text}” is not.</source>
   <translation>阈值应是一个数，或形如 sd:3、specificity:0.99。“{text}”不是。</translation>
  </message>
  <message>
   <source>--join names component {number}, and there are only {k}.</source>
   <translation>--join 提到了第 {number} 个分量，但总共只有 {k} 个。</translation>
  </message>
  <message>
   <source>--order must give each of the numbers from 1 to {count} once.</source>
   <translation>--order 必须把 1 到 {count} 的每个数各给出一次。</translation>
  </message>
  <message>
   <source>--names gives {count} names for {k} groups.</source>
   <translation>--names 给出了 {count} 个名称，但有 {k} 个组。</translation>
  </message>
  <message>
   <source>{name} holds ids or dates, which the groups cannot be compared on.</source>
   <translation>{name} 是编号或日期，不能用来比较各组。</translation>
  </message>
  <message>
   <source>{name} has over {most} different values, too many to compare on.</source>
   <translation>{name} 的不同取值超过 {most} 个，太多，无法比较。</translation>
  </message>
  <message>
   <source>There is only one group, so there is nothing to compare on {name}.</source>
   <translation>只有一个组，在 {name} 上无可比较。</translation>
  </message>
  <message>
   <source>The labels are too uncertain for the groups to be compared on {name}.</source>
   <translation>标签太不确定，无法在 {name} 上比较各组。</translation>
  </message>
  <message>
   <source>Some group has too few values of {name}, or they are all the same.</source>
   <translation>某一组的 {name} 数值太少，或者全都相同。</translation>
  </message>
  <message>
   <source>There is only one group, so there is nothing to predict.</source>
   <translation>只有一个组，因此没有可预测的内容。</translation>
  </message>
  <message>
   <source>Predictors need groups that were fitted to these rows, and not a saved model's.</source>
   <translation>预测变量需要用这些行拟合出的组，而不是已保存模型的组。</translation>
  </message>
  <message>
   <source>Too few rows have all of {names} to predict from.</source>
   <translation>{names} 均不缺失的行太少，无法预测。</translation>
  </message>
  <message>
   <source>Converged at iteration {count}.</source>
   <translation>在第 {count} 次迭代收敛。</translation>
  </message>
  <message>
   <source>The parameters converged at iteration {count}.</source>
   <translation>参数在第 {count} 次迭代收敛。</translation>
  </message>
  <message>
   <source>Not converged: stopped at the limit of {count} iterations.</source>
   <translation>未收敛：达到 {count} 次迭代的上限后停止。</translation>
  </message>
  <message>
   <source>Stopped by you at iteration {count}.</source>
   <translation>在 {count} 次迭代后由你停止。</translation>
  </message>
  <message>
   <source>Labelled with the saved model {name}. Nothing was fitted.</source>
   <translation>已用保存的模型 {name} 标记。未进行拟合。</translation>
  </message>
  <message>
   <source>One group fewer has a better BIC, so not all of these may be real.</source>
   <translation>少一个组的 BIC 更好，所以这些组未必都真实存在。</translation>
  </message>
  <message>
   <source>It has not been fitted.</source>
   <translation>尚未拟合。</translation>
  </message>
  <message>
   <source>Find has no sound grouping into {count}. It has these numbers of groups: {counts}.</source>
   <translation>“查找”没有分为 {count} 组的可靠分组。现有的组数为：{counts}。</translation>
  </message>
  <message>
   <source>A threshold is for single values, and these are subjects with several.</source>
   <translation>阈值适用于单个值，而这里每个个体有多个值。</translation>
  </message>
  <message>
   <source>A threshold cannot be set while each group has a line of its own.</source>
   <translation>每组各有一条直线时不能设置阈值。</translation>
  </message>
  <message>
   <source>These tails are so heavy that the group has no SD. Set the threshold by its specificity.</source>
   <translation>尾部太厚，该组没有标准差。请按特异度设定阈值。</translation>
  </message>
  <message>
   <source>That rule puts the threshold past every value that the fitted scale can have.</source>
   <translation>按该规则，阈值超出了拟合尺度所能取的一切数值。</translation>
  </message>
  <message>
   <source>Saving {name}</source>
   <translation>正在保存 {name}</translation>
  </message>
  <message>
   <source>{name} is damaged, or is not a GMM Studio project.</source>
   <translation>{name} 已损坏，或不是 GMM Studio 项目。</translation>
  </message>
  <message>
   <source>{text}</source>
   <translation>{text}</translation>
  </message>
  <message>
   <source>A mean must be an ordinary number.</source>
   <translation>均值必须是普通的有限数。</translation>
  </message>
  <message>
   <source>This share cannot change, since no other share is free to make up the total.</source>
   <translation>此占比无法更改，因为没有其他可变的占比来补足总和。</translation>
  </message>
  <message>
   <source>A share must be above 0% and below {most:.0%}.</source>
   <translation>占比必须大于 0% 且小于 {most:.0%}。</translation>
  </message>
  <message>
   <source>The degrees of freedom must be from {least:g} to {most:g}.</source>
   <translation>自由度必须在 {least:g} 到 {most:g} 之间。</translation>
  </message>
  <message>
   <source>An SD must be above 0, and of a size like the data's.</source>
   <translation>标准差必须大于 0，且与数据的量级相当。</translation>
  </message>
  <message>
   <source>The last component cannot be removed.</source>
   <translation>不能删除最后一个分量。</translation>
  </message>
  <message>
   <source>Generated data</source>
   <translation>生成的数据</translation>
  </message>
  <message>
   <source>Painted data</source>
   <translation>绘制的数据</translation>
  </message>
  <message>
   <source>Painted points would have no level and no known group. Stop splitting and anchoring first.</source>
   <translation>画出的点既没有水平也没有已知的组。请先取消拆分和对照。</translation>
  </message>
  <message>
   <source>Painting needs plain numbers, with no limits, classes or special values.</source>
   <translation>绘制数据需要普通的数，不能有界限、分组区间或特殊值。</translation>
  </message>
  <message>
   <source>Painting needs one or two fitted columns, no counts, and at most {most:,} rows.</source>
   <translation>绘制要求拟合一列或两列、没有频数列，且不超过 {most:,} 行。</translation>
  </message>
  <message>
   <source>First guess: drag each red ring to where a mean will go.</source>
   <translation>先猜一猜：把每个红圈拖到均值将要到达的位置。</translation>
  </message>
  <message>
   <source>First guess the marked row's responsibility for group 1.</source>
   <translation>先猜一猜所标记的行对第 1 组的响应度。</translation>
  </message>
  <message>
   <source>First guess: drag a line where K-Means will cut.</source>
   <translation>先猜一猜：在 K-Means 会切开的地方拖出一条线。</translation>
  </message>
  <message>
   <source>Your means were {gap:.1f} SDs away, on average.</source>
   <translation>你猜的均值平均相差 {gap:.1f} 个标准差。</translation>
  </message>
  <message>
   <source>It is {truth:.0%}, and you said {guess:.0%}.</source>
   <translation>实际是 {truth:.0%}，你猜的是 {guess:.0%}。</translation>
  </message>
  <message>
   <source>Your line parts {share:.0%} of the rows from their K-Means cluster.</source>
   <translation>你的线把 {share:.0%} 的行与它们所在的 K-Means 簇分开了。</translation>
  </message>
  <message>
   <source>You were right.</source>
   <translation>你猜对了。</translation>
  </message>
  <message>
   <source>It turned out otherwise: {answer}.</source>
   <translation>结果并非如此：{answer}。</translation>
  </message>
  <message>
   <source>All pairs</source>
   <translation>所有列对</translation>
  </message>
  <message>
   <source>Principal components</source>
   <translation>主成分</translation>
  </message>
  <message>
   <source>Turn the cloud</source>
   <translation>旋转点云</translation>
  </message>
  <message>
   <source>Trajectories</source>
   <translation>轨迹</translation>
  </message>
  <message>
   <source>The climb</source>
   <translation>攀升</translation>
  </message>
  <message>
   <source>From EM to K-Means</source>
   <translation>从 EM 到 K-Means</translation>
  </message>
  <message>
   <source>Latent classes</source>
   <translation>潜在类别</translation>
  </message>
  <message>
   <source>Any shape (full)</source>
   <translation>任意形状（完全）</translation>
  </message>
  <message>
   <source>One shared shape (tied)</source>
   <translation>共用一种形状（共享）</translation>
  </message>
  <message>
   <source>Upright (diagonal)</source>
   <translation>沿坐标轴（对角）</translation>
  </message>
  <message>
   <source>Round (spherical)</source>
   <translation>圆形（球形）</translation>
  </message>
  <message>
   <source>Round, same size</source>
   <translation>圆形，大小相同</translation>
  </message>
  <message>
   <source>Upright, all alike</source>
   <translation>沿坐标轴，完全相同</translation>
  </message>
  <message>
   <source>Upright, same shape</source>
   <translation>沿坐标轴，形状相同</translation>
  </message>
  <message>
   <source>Upright, same size</source>
   <translation>沿坐标轴，大小相同</translation>
  </message>
  <message>
   <source>Same shape and tilt</source>
   <translation>形状和方向相同</translation>
  </message>
  <message>
   <source>Same size and tilt</source>
   <translation>大小和方向相同</translation>
  </message>
  <message>
   <source>Same tilt</source>
   <translation>方向相同</translation>
  </message>
  <message>
   <source>Same size and shape</source>
   <translation>大小和形状相同</translation>
  </message>
  <message>
   <source>Same shape</source>
   <translation>形状相同</translation>
  </message>
  <message>
   <source>Same size</source>
   <translation>大小相同</translation>
  </message>
  <message>
   <source>Best of many</source>
   <translation>多初值择优</translation>
  </message>
  <message>
   <source>Random</source>
   <translation>随机</translation>
  </message>
  <message>
   <source>Set by hand</source>
   <translation>手动设定</translation>
  </message>
  <message>
   <source>Log</source>
   <translation>对数</translation>
  </message>
  <message>
   <source>Power</source>
   <translation>幂</translation>
  </message>
  <message>
   <source>asinh</source>
   <translation>asinh</translation>
  </message>
  <message>
   <source>Trying {number} starts</source>
   <translation>正在尝试 {number} 个初值</translation>
  </message>
  <message>
   <source>Splitting and merging the best fits</source>
   <translation>正在对较优的拟合做分裂与合并</translation>
  </message>
  <message>
   <source>Fitting the scales</source>
   <translation>正在拟合尺度</translation>
  </message>
  <message>
   <source>Fitting {number} groups</source>
   <translation>正在拟合 {number} 组</translation>
  </message>
  <message>
   <source>Measuring how stable each grouping is</source>
   <translation>正在衡量各种分组的稳定性</translation>
  </message>
  <message>
   <source>Trying tails, scales and a background</source>
   <translation>正在尝试厚尾、尺度和背景</translation>
  </message>
  <message>
   <source>Checking the leading models</source>
   <translation>正在复核领先的模型</translation>
  </message>
  <message>
   <source>Resample {number} of {total}</source>
   <translation>第 {number} 次重抽样，共 {total} 次</translation>
  </message>
  <message>
   <source>Simulated table {number} of {total}</source>
   <translation>第 {number} 张模拟表，共 {total} 张</translation>
  </message>
  <message>
   <source>Own SD</source>
   <translation>方差各异</translation>
  </message>
  <message>
   <source>Equal SD</source>
   <translation>方差相等</translation>
  </message>
  <message>
   <source>There is no covariance shape called {name}. Use full, tied, diag, spherical, proportional, auto or one of {codes}.</source>
   <translation>没有名为 {name} 的协方差形状。请使用 full、tied、diag、spherical、proportional、auto 或 {codes} 之一。</translation>
  </message>
  <message>
   <source>The parameters must hold weights, means and covariances, as lists of numbers.</source>
   <translation>参数必须包含 weights、means 和 covariances，且均为数值列表。</translation>
  </message>
  <message>
   <source>The parameters must have K weights, K×D means and K×D×D covariances.</source>
   <translation>参数必须有 K 个权重、K×D 个均值和 K×D×D 个协方差。</translation>
  </message>
  <message>
   <source>The parameters hold a value that is missing or out of range.</source>
   <translation>参数中有缺失或超出范围的值。</translation>
  </message>
  <message>
   <source>The weights must be above 0 and add up to 1.</source>
   <translation>各权重必须大于 0，且总和为 1。</translation>
  </message>
  <message>
   <source>Each covariance must be symmetric, with a spread above 0 in every direction.</source>
   <translation>每个协方差矩阵必须对称，且在各个方向上的方差都大于 0。</translation>
  </message>
  <message>
   <source>The transforms must each have a known kind, and the numbers that it needs.</source>
   <translation>每个变换都必须是已知的类型，并带有它所需的数值。</translation>
  </message>
  <message>
   <source>{name} is not valid JSON: {cause}.</source>
   <translation>{name} 不是有效的 JSON：{cause}。</translation>
  </message>
  <message>
   <source>Two groups in one list</source>
   <translation>一份名单里的两个组</translation>
  </message>
  <message>
   <source>These are the heights, in inches, of 898 adults whom Francis Galton recorded in the 1880s. Men and women are mixed in one list, and nothing here says who is who. Can the heights alone tell?</source>
   <translation>这是弗朗西斯·高尔顿在 19 世纪 80 年代记录的 898 名成年人的身高，单位为英寸。男女混在同一份名单里，拟合时并不知道谁是谁。仅凭身高能分出来吗？</translation>
  </message>
  <message>
   <source>Press Fit, and watch two bell curves settle.</source>
   <translation>点击“拟合”，看两条钟形曲线逐渐稳定。</translation>
  </message>
  <message>
   <source>EM found a shorter group near 64 inches and a taller one near 70. Their SDs are almost the same, about 2.4 inches, so one shared SD would be a simpler model.</source>
   <translation>EM 找到了约 64 英寸的较矮组和约 70 英寸的较高组。两组的标准差几乎相同，都约为 2.4 英寸，所以共用一个标准差的模型会更简单。</translation>
  </message>
  <message>
   <source>Set Shape to “Equal SD”, and fit again.</source>
   <translation>把“形状”设为“方差相等”，再拟合一次。</translation>
  </message>
  <message>
   <source>That fits as well. The curves cross near 67 inches, so that is where the label changes. A person of just that height is as likely to belong to either group. The responsibility curves show each group's probability at every height.</source>
   <translation>它拟合得同样好。两条曲线在约 67 英寸处相交，标签就在这里改变。恰好这个身高的人属于两组的可能性相同。响应度曲线显示每个身高上各组的概率。</translation>
  </message>
  <message>
   <source>Under Layers, tick “Responsibility curves”.</source>
   <translation>在“图层”中勾选“响应度曲线”。</translation>
  </message>
  <message>
   <source>Galton did record each person's sex, and EM has not seen it. Reveal it, and dotted lines show the actual women and men.</source>
   <translation>高尔顿其实记录了每个人的性别，而 EM 并没有看到。把它揭示出来，点线就会画出实际的女性和男性。</translation>
  </message>
  <message>
   <source>In the list of columns, change the role of “sex” to known groups.</source>
   <translation>在列清单中，把“sex”的角色改为已知分组。</translation>
  </message>
  <message>
   <source>First guess: drag the two red rings to where you expect the means.</source>
   <translation>先猜一猜：把两个红圈拖到你预计的均值位置。</translation>
  </message>
  <message>
   <source>First guess: how many of the labels are right?</source>
   <translation>先猜一猜：有多少标签是对的？</translation>
  </message>
  <message>
   <source>About 60%</source>
   <translation>约 60%</translation>
  </message>
  <message>
   <source>About 80%</source>
   <translation>约 80%</translation>
  </message>
  <message>
   <source>Nearly all</source>
   <translation>几乎全部</translation>
  </message>
  <message>
   <source>The E-step and the M-step</source>
   <translation>E 步与 M 步</translation>
  </message>
  <message>
   <source>Each point is one eruption of the Old Faithful geyser. The two ellipses are a poor first guess, and the points are grey because none has a group yet. The E-step asks how well each ellipse explains each point.</source>
   <translation>每个点是老忠实间歇泉的一次喷发。两个椭圆是很差的初始猜测；点是灰色的，因为它们还没有所属的组。E 步要问：每个椭圆能多好地解释每个点？</translation>
  </message>
  <message>
   <source>Step forward once (→), for the E-step.</source>
   <translation>前进一步（→），执行 E 步。</translation>
  </message>
  <message>
   <source>The points took colour, and the ellipses stayed still. A point between them belongs partly to each: its responsibilities add up to 1. The M-step now refits each ellipse, with each point weighted by its responsibility.</source>
   <translation>点有了颜色，椭圆没有动。位于两者之间的点部分属于每一个：它的响应度之和为 1。接下来 M 步重新拟合每个椭圆，每个点按其响应度加权。</translation>
  </message>
  <message>
   <source>Step forward again, for the M-step.</source>
   <translation>再前进一步，执行 M 步。</translation>
  </message>
  <message>
   <source>The ellipses have moved, so the responsibilities are out of date, and the E-step must be done again. For one point it is a small sum: each group's share times its density there, divided by the total.</source>
   <translation>椭圆移动了，响应度已经过时，必须再做一次 E 步。对一个点来说，这只是个小计算：每组的占比乘以它在该处的密度，再除以总和。</translation>
  </message>
  <message>
   <source>Click any point to see its arithmetic.</source>
   <translation>单击任意一个点，查看它的计算过程。</translation>
  </message>
  <message>
   <source>That is all of EM: weigh the points, refit, repeat. No round ever lowers the likelihood, so the curve below can only climb. In the end one group holds the short eruptions, about 36% of them, and the other the long ones.</source>
   <translation>EM 的全部内容就是：给各点加权、重新拟合、重复。任何一轮都不会降低似然，所以下方的曲线只会上升。最后一组是短喷发，约占 36%，另一组是长喷发。</translation>
  </message>
  <message>
   <source>Press Space to play the rest, or End to jump there.</source>
   <translation>按空格键播放余下部分，或按 End 直接跳到结尾。</translation>
  </message>
  <message>
   <source>Why K-Means cuts long clusters</source>
   <translation>K-Means 为何会切断长条形的簇</translation>
  </message>
  <message>
   <source>Here are three long groups, side by side. EM has fitted a tilted ellipse to each, and labels every point correctly. K-Means gives each point to the nearest centre instead.</source>
   <translation>这里有三个并排的长条形组。EM 为每一组拟合了一个倾斜的椭圆，并正确标注了每一个点。K-Means 则把每个点分给最近的中心。</translation>
  </message>
  <message>
   <source>Tick “Overlay K-Means”.</source>
   <translation>勾选“叠加 K-Means”。</translation>
  </message>
  <message>
   <source>The dashed borders cut straight across the strips, and K-Means gets fewer than half of the points right. It measures plain distance, and the two ends of one strip are farther apart than two neighbouring strips are.</source>
   <translation>虚线边界径直横切各条带，K-Means 分对的点不到一半。它只衡量普通距离，而同一条带的两端比相邻两条带之间相距更远。</translation>
  </message>
  <message>
   <source>In the menu above the plot, choose “EM beside K-Means”.</source>
   <translation>在图上方的菜单中选择“EM 与 K-Means 对照”。</translation>
  </message>
  <message>
   <source>K-Means acts as if every group were round and of one size. A mixture can be held to the same rule.</source>
   <translation>K-Means 把每一组都当作大小相同的圆。混合模型也可以受同样的规则约束。</translation>
  </message>
  <message>
   <source>Set Shape to “Round, same size”, and fit again.</source>
   <translation>把“形状”设为“圆形，大小相同”，再拟合一次。</translation>
  </message>
  <message>
   <source>First guess: what will that mixture do?</source>
   <translation>先猜一猜：这样的混合模型会怎么做？</translation>
  </message>
  <message>
   <source>Follow the strips</source>
   <translation>顺着条带分</translation>
  </message>
  <message>
   <source>Cut across them</source>
   <translation>横着切开条带</translation>
  </message>
  <message>
   <source>A bad start and a local optimum</source>
   <translation>糟糕的初值与局部最优</translation>
  </message>
  <message>
   <source>Anyone can see three blobs here. But this start puts two components on one blob, and leaves the third to cover the other two.</source>
   <translation>谁都能看出这里有三个点团。但这个初值把两个分量放在同一个点团上，让第三个去覆盖另外两个。</translation>
  </message>
  <message>
   <source>Press “Fit from here”, and see whether EM recovers.</source>
   <translation>点击“从这里拟合”，看 EM 能否纠正过来。</translation>
  </message>
  <message>
   <source>It converged, and it is wrong: one ellipse still spans two blobs, with a log-likelihood near −1809. EM only ever climbs, so it stops on the nearest hilltop even when a higher one stands close by. That is a local optimum.</source>
   <translation>它收敛了，却是错的：一个椭圆仍然横跨两个点团，对数似然约为 −1809。EM 只会向上爬，所以即使旁边就有更高的山峰，它也会停在最近的山顶。这就是局部最优。</translation>
  </message>
  <message>
   <source>Drag one of the two crowded means onto the top blob, and fit from there.</source>
   <translation>把挤在一起的两个均值之一拖到上方的点团上，再从那里拟合。</translation>
  </message>
  <message>
   <source>With a component on each blob, the log-likelihood reaches −1705, about 100 higher. The earlier run stays as a grey curve below. The usual start guards against this trap by racing many starts and keeping the best.</source>
   <translation>每个点团各有一个分量时，对数似然达到 −1705，高出约 100。先前的运行以灰色曲线留在下方。默认的初值方法会让许多初值竞争并保留最好的，以避开这个陷阱。</translation>
  </message>
  <message>
   <source>Set Start to “Best of many”, and fit again.</source>
   <translation>把“初值”设为“多初值择优”，再拟合一次。</translation>
  </message>
  <message>
   <source>First guess: drag each red ring to where its mean will end.</source>
   <translation>先猜一猜：把每个红圈拖到其均值最终停下的位置。</translation>
  </message>
  <message>
   <source>A component collapses</source>
   <translation>分量的坍缩</translation>
  </message>
  <message>
   <source>These are the petal widths of 150 irises, recorded to 0.1 cm, and 29 of them are exactly 0.2. This start has a narrow component there. The narrower it is, the higher its peak.</source>
   <translation>这是 150 朵鸢尾花的花瓣宽度，精确到 0.1 厘米，其中 29 个正好是 0.2。这个初值在那里放了一个很窄的分量。它越窄，峰就越高。</translation>
  </message>
  <message>
   <source>Press “Fit from here”, and watch the first SD in the Result table.</source>
   <translation>点击“从这里拟合”，留意“结果”表中的第一个标准差。</translation>
  </message>
  <message>
   <source>The first group now holds one value, and its SD has fallen to the floor that the rounding of the data allows. Without a floor, the likelihood would grow without limit. A shared SD cannot shrink onto one value.</source>
   <translation>第一组现在只含一个数值，它的标准差已降到数据舍入所允许的下限。若没有下限，似然会无限增大。共用的标准差则不会缩到一个数值上。</translation>
  </message>
  <message>
   <source>The start had unequal SDs, so the first step took away the spike, and the likelihood that it gave. But two components now share one peak. A collapse is usually a sign of too many components. The usual start never lets a collapsed fit win if there is another.</source>
   <translation>初值的标准差并不相等，所以第一步就去掉了尖峰，它带来的似然也随之消失。但现在有两个分量共用一个峰。坍缩通常说明分量太多。只要还有别的拟合，默认的初值方法就不会让坍缩的拟合胜出。</translation>
  </message>
  <message>
   <source>Set Groups to 2, and fit again.</source>
   <translation>把“组数”设为 2，再拟合一次。</translation>
  </message>
  <message>
   <source>First guess: what will the narrow component do?</source>
   <translation>先猜一猜：窄的分量会怎样？</translation>
  </message>
  <message>
   <source>Shrink onto that one value</source>
   <translation>缩到那一个值上</translation>
  </message>
  <message>
   <source>Widen, and fit its neighbours</source>
   <translation>变宽，拟合邻近的值</translation>
  </message>
  <message>
   <source>How many groups?</source>
   <translation>有多少个组？</translation>
  </message>
  <message>
   <source>EM is told how many groups to look for, and it always finds that many. Here are three blobs. What if we ask for only two?</source>
   <translation>EM 要找几组是事先告诉它的，它也总会找出那么多组。这里有三团点。如果只要两组会怎样？</translation>
  </message>
  <message>
   <source>Press Fit.</source>
   <translation>按“拟合”。</translation>
  </message>
  <message>
   <source>With three groups the log-likelihood is −1705, about 100 higher. It is tempting to pick the number of groups with the highest likelihood.</source>
   <translation>分三组时，对数似然为 −1705，高了约 100。人们很容易想选似然最高的组数。</translation>
  </message>
  <message>
   <source>Set Groups to 6, and fit again.</source>
   <translation>把“组数”设为 6，再拟合一次。</translation>
  </message>
  <message>
   <source>The likelihood rose, yet the new components only trace accidents of this sample. More groups always fit better. BIC therefore charges for each parameter, and the lowest score wins: it is 3,514 for three groups, and over 3,550 for six.</source>
   <translation>似然上升了，但新增的分量只是在描摹这个样本的偶然起伏。组越多，拟合总是越好。因此 BIC 对每个参数都要扣分，分数最低者胜出：三个组是 3,514，六个组则超过 3,550。</translation>
  </message>
  <message>
   <source>Press Find. It compares many models, and BIC is part of its evidence.</source>
   <translation>点击“查找”。它会比较许多模型，BIC 是其证据之一。</translation>
  </message>
  <message>
   <source>Find chose three groups, and BIC made them round and of one size, which is how the blobs were made. Here each blob really is one normal distribution. Lesson 9 shows data where that is not so.</source>
   <translation>“查找”选出了三个组，BIC 判定它们是大小相同的圆形，这些点团正是这样生成的。这里每个点团确实是一个正态分布。第 9 课会展示并非如此的数据。</translation>
  </message>
  <message>
   <source>To check the labels, change the role of “group” to known groups.</source>
   <translation>要核对标签，请把“group”的角色改为已知分组。</translation>
  </message>
  <message>
   <source>First guess: what will the likelihood do?</source>
   <translation>先猜一猜：似然会怎样？</translation>
  </message>
  <message>
   <source>Fall</source>
   <translation>下降</translation>
  </message>
  <message>
   <source>Rise</source>
   <translation>上升</translation>
  </message>
  <message>
   <source>Why the likelihood never falls</source>
   <translation>为什么似然从不下降</translation>
  </message>
  <message>
   <source>These are Galton's heights again. Both bells of this start are too narrow. Where does one iteration take them?</source>
   <translation>这里又是高尔顿的身高数据。初值的两条钟形曲线都太窄。一次迭代会把它们带到哪里？</translation>
  </message>
  <message>
   <source>Press → once.</source>
   <translation>按一次 →。</translation>
  </message>
  <message>
   <source>The fit is better, but not yet the best. To see why, follow the log-likelihood along the way that EM goes: the solid curve. It is hard to climb directly, so EM builds a simpler one, the dashed bound, which is never above it.</source>
   <translation>拟合变好了，但还不是最好。要明白原因，请沿 EM 前进的方向看对数似然，即那条实线。直接沿它攀登很难，所以 EM 构造了一条更简单的曲线：虚线下界，它从不高于实线。</translation>
  </message>
  <message>
   <source>Press → once, for the E-step.</source>
   <translation>按一次 →，进行 E 步。</translation>
  </message>
  <message>
   <source>The E-step worked out the responsibilities, and that raised the bound until it touches the curve just where we stand. No component has moved yet.</source>
   <translation>E 步算出了响应度，这使下界升高，恰好在当前位置与曲线相切。还没有任何分量移动。</translation>
  </message>
  <message>
   <source>Press → again, for the M-step.</source>
   <translation>再按一次 →，进行 M 步。</translation>
  </message>
  <message>
   <source>The M-step went to the top of the bound. That is higher than where we stood, and the curve is never under the bound. So the log-likelihood has risen at least as much, and it will in every step.</source>
   <translation>M 步走到了下界的顶点。那里比我们原先所站之处高，而曲线从不低于下界。所以对数似然至少上升了同样多，每一步都是如此。</translation>
  </message>
  <message>
   <source>Drag the timeline to its end.</source>
   <translation>把时间轴拖到末端。</translation>
  </message>
  <message>
   <source>Men's and women's heights overlap, so the E-step is unsure of many rows. The bound is then far narrower than the curve, and each step is tiny. That is why this run takes hundreds of iterations.</source>
   <translation>男性和女性的身高相互重叠，所以 E 步对许多行没有把握。这时下界比曲线窄得多，每一步都很小。因此这次运行需要几百次迭代。</translation>
  </message>
  <message>
   <source>In the menu above the plot, choose “The landscape”.</source>
   <translation>在图上方的菜单中选择“似然地形”。</translation>
  </message>
  <message>
   <source>First guess: against the bound's gain, what will the likelihood gain?</source>
   <translation>先猜一猜：与下界的增量相比，似然会增加多少？</translation>
  </message>
  <message>
   <source>Less</source>
   <translation>更少</translation>
  </message>
  <message>
   <source>At least as much</source>
   <translation>至少一样多</translation>
  </message>
  <message>
   <source>K-Means as hard EM</source>
   <translation>K-Means 即硬 EM</translation>
  </message>
  <message>
   <source>Here are a large group and a small one, and EM has found both. K-Means also gets two centres.</source>
   <translation>这里有一大一小两个组，EM 都找到了。K-Means 也有两个中心。</translation>
  </message>
  <message>
   <source>K-Means cut into the large group. EM gives each group its own shape and share, and each doubtful row a probability of each, so its border curves. K-Means is EM with those three freedoms taken away.</source>
   <translation>K-Means 切进了大组。EM 让每一组有自己的形状和占比，并为每个存疑的行给出属于各组的概率，所以边界是弯的。K-Means 就是去掉这三种自由的 EM。</translation>
  </message>
  <message>
   <source>Under the plot, tick “Round and equal shapes”.</source>
   <translation>在图的下方勾选“圆形且大小相同”。</translation>
  </message>
  <message>
   <source>Both groups are now the same circle, and the border is straight. It is not yet halfway between the means, since the larger group's share pushes it away.</source>
   <translation>两组现在是同样的圆，边界成了直线。它还不在两个均值的正中间，因为较大一组的占比把它推开了。</translation>
  </message>
  <message>
   <source>Tick “Equal shares”.</source>
   <translation>勾选“占比相等”。</translation>
  </message>
  <message>
   <source>Made to hold half of the rows, the small group's circle has moved into the large group. The border is now halfway between the means. But rows near it are still blends, and pull on both.</source>
   <translation>被迫容纳一半的行之后，小组的圆移进了大组。现在边界位于两个均值的正中。但边界附近的行仍是混合的，同时拉动两个均值。</translation>
  </message>
  <message>
   <source>Slide from Soft to Hard.</source>
   <translation>把滑块从“软”拖到“硬”。</translation>
  </message>
  <message>
   <source>Each row goes wholly to the nearest mean, and each mean moves to the middle of its rows. That is exactly K-Means. It has cut into the large group, because it takes all groups to be alike.</source>
   <translation>每一行完全归于最近的均值，每个均值移到其各行的中心。这正是 K-Means。它切进了大组，因为它假定各组都一样。</translation>
  </message>
  <message>
   <source>Untick “Equal shares”, and see what comes back.</source>
   <translation>取消勾选“占比相等”，看看什么恢复了。</translation>
  </message>
  <message>
   <source>First guess: where will the border move?</source>
   <translation>先猜一猜：边界会移向哪里？</translation>
  </message>
  <message>
   <source>Into the small group</source>
   <translation>移入小组</translation>
  </message>
  <message>
   <source>Into the large group</source>
   <translation>移入大组</translation>
  </message>
  <message>
   <source>When a component is not a group</source>
   <translation>分量不等于组</translation>
  </message>
  <message>
   <source>Here are two curved groups. EM is to fit two components to them.</source>
   <translation>这里有两个弯曲的组。EM 要用两个分量来拟合它们。</translation>
  </message>
  <message>
   <source>Each component is an ellipse, and cannot bend. So one of them covers a whole moon and half of the other.</source>
   <translation>每个分量都是椭圆，不能弯曲。所以其中一个盖住了一整个月牙和另一个的一半。</translation>
  </message>
  <message>
   <source>Set Groups to 8, and fit again.</source>
   <translation>把组数设为 8，再拟合一次。</translation>
  </message>
  <message>
   <source>Eight components follow the curves, and their BIC is far better. But there are not eight groups. A score only says how many components it takes to draw the shape.</source>
   <translation>八个分量贴合了曲线，BIC 也好得多。但这里并没有八个组。评分只说明画出这个形状需要多少个分量。</translation>
  </message>
  <message>
   <source>Under Layers, tick “Density contours”.</source>
   <translation>在“图层”下勾选“密度等高线”。</translation>
  </message>
  <message>
   <source>Along each moon the components overlap, and between the moons there is a gap. Components that overlap belong together. Find joins them, and keeps the grouping that holds up best.</source>
   <translation>沿着每个月牙，各分量相互重叠，而两个月牙之间有空隙。重叠的分量属于同一组。“查找”把它们合并，并保留最可靠的分组。</translation>
  </message>
  <message>
   <source>Press Find.</source>
   <translation>按“查找”。</translation>
  </message>
  <message>
   <source>First guess: how will eight components fit?</source>
   <translation>先猜一猜：八个分量会拟合得怎样？</translation>
  </message>
  <message>
   <source>Far better</source>
   <translation>好得多</translation>
  </message>
  <message>
   <source>No better</source>
   <translation>不会更好</translation>
  </message>
  <message>
   <source>In each row, someone picked one of two bent coins and tossed it ten times, without noting which. Knowing the coins, we could guess each row's; knowing each row's, we could count their tails. EM starts from a guess: coin 1 shows tails 40% of the time, and coin 2 shows them 50%.</source>
   <translation>每一行中，有人从两枚弯曲的硬币里挑一枚抛十次，却没记下是哪一枚。知道硬币的概率，就能猜每行用的是哪枚；知道每行用哪枚，就能数出它们的反面次数。EM 从一个猜测开始：硬币 1 出反面（tails）的概率为 40%，硬币 2 为 50%。</translation>
  </message>
  <message>
   <source>A row with few tails leans to coin 1, and one with many to coin 2. No row is certain. The M-step now counts each coin's tails, and each row counts by its responsibility.</source>
   <translation>反面少的行倾向于硬币 1，反面多的倾向于硬币 2。没有哪一行是确定的。M 步现在要数每枚硬币的反面，每行按其响应度计入。</translation>
  </message>
  <message>
   <source>Step forward again, and watch the bars.</source>
   <translation>再前进一步，留意各条形。</translation>
  </message>
  <message>
   <source>Better chances give better guesses, which give better chances. Here each toss has a bar of its own, as each question of a survey would. This model is called latent class analysis.</source>
   <translation>更准的概率带来更准的猜测，更准的猜测又带来更准的概率。这里每次抛掷各有一个条形，就像问卷中的每个问题。这种模型叫做潜在类别分析。</translation>
  </message>
  <message>
   <source>Press Space to play the rest.</source>
   <translation>按空格键播放余下的部分。</translation>
  </message>
  <message>
   <source>One coin shows tails about 20% of the time and the other about 65%, just as they were made. EM was never told a single row's coin.</source>
   <translation>一枚硬币约 20% 出反面，另一枚约 65%，正与生成时一样。EM 从未得知任何一行用的是哪枚硬币。</translation>
  </message>
  <message>
   <source>To check the labels, change the role of “coin” to known groups.</source>
   <translation>要核对标签，请把“coin”的角色改为已知分组。</translation>
  </message>
  <message>
   <source>First guess: row 4 has eight tails. How likely is it to be of coin 1?</source>
   <translation>先猜一猜：第 4 行有八次反面。它来自硬币 1 的可能性有多大？</translation>
  </message>
  <message>
   <source>First guess: what will the two coins' chances do?</source>
   <translation>先猜一猜：两枚硬币的概率会怎样？</translation>
  </message>
  <message>
   <source>Grow more alike</source>
   <translation>更加接近</translation>
  </message>
  <message>
   <source>Move apart</source>
   <translation>相互远离</translation>
  </message>
  <message>
   <source>Here y follows x along one of two lines. With x as an adjuster and a line for each group, a component is a line with scatter about it. This start has two nearly flat lines.</source>
   <translation>这里 y 沿两条直线之一随 x 变化。以 x 为协变量且每组一条直线时，一个分量就是一条直线及其周围的散布。这个初值是两条几乎水平的直线。</translation>
  </message>
  <message>
   <source>Press “Fit from here”, and watch the lines swing into place.</source>
   <translation>点击“从这里拟合”，看直线转到正确的位置。</translation>
  </message>
  <message>
   <source>Each M-step is a least-squares line, with each row weighted by its responsibility. Over 90% of the labels are right. The doubtful rows lie where the lines cross, and nothing could tell those apart.</source>
   <translation>每个 M 步都是以响应度为权重的最小二乘直线。90% 以上的标签是正确的。存疑的行位于两线相交处，任何方法都无法区分它们。</translation>
  </message>
  <message>
   <source>K-Means does little better than a coin toss. It looks for rows that lie near a centre, and both lines have the same centre. EM can use any model of a group, but it must be the right one.</source>
   <translation>K-Means 比抛硬币好不了多少。它寻找靠近某个中心的行，而两条直线的中心相同。EM 可以使用任何组模型，但必须选对。</translation>
  </message>
  <message>
   <source>Under the columns, choose “One slope for all groups”, and fit again: parallel lines cannot follow a cross.</source>
   <translation>在列的下方选择“各组共用斜率”，再拟合一次：平行线无法描述交叉。</translation>
  </message>
 </context>
</TS>